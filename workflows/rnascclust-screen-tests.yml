- doc: Five families and six decoys, in two shards
  job:
    Alignments:
      class: Collection
      collection_type: list
      elements:
        - class: File
          identifier: screen
          path: ../test-data/alignments.sto
          filetype: stockholm
    Method: sensitive
    Single sequences: false
    Build covariance models: false
    Number of shards: 2
    Window length: 0
    Both strands: false
  outputs:
    Clusters:
      asserts:
        - {that: has_n_lines, n: 37}
        - {that: has_line_matching, expression: 'decoy_\d\t(\t.*)?', n: 6}
    Summary of the clusters:
      asserts:
        - {that: has_line_matching, expression: '\d\t6\t.*', n: 5}
    Structures:
      element_tests:
        shard-0002:
          asserts:
            - {that: has_line_matching, expression: '>.*', min: 12, max: 24}
    Alignments of the clusters:
      element_tests:
        cluster_5:
          asserts:
            - {that: has_text, text: "#=GC SS_cons"}
