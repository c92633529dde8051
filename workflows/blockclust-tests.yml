- doc: Two samples without an annotation, by the published method
  job:
    Mapped reads:
      class: Collection
      collection_type: list
      elements:
        - class: File
          identifier: control
          path: ../test-data/control_1.bed
        - class: File
          identifier: treated
          path: ../test-data/treated_1.bed
    Method: published
    Reads that a locus must exceed: 50.0
    Reverse stranded: false
  outputs:
    Reads by locus and sample:
      asserts:
        - {that: has_line, line: "id\tcontrol\ttreated"}
        - {that: has_n_lines, min: 90, max: 101}
    Clusters:
      asserts:
        - {that: has_line_matching, expression: 'locus_\d+\t\d+(\t.*)?', min: 50}
    New candidates:
      asserts:
        - {that: has_line_matching, expression: '.*\tmiRNA\t.*', min: 15}
    Report:
      asserts:
        - {that: has_text, text: published}
        - {that: has_text, text: history_dataset_as_image, min: 4}
