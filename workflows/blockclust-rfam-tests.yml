- doc: The three copies of a tRNA gene match its model, and lie in one cluster
  job:
    Mapped reads:
      class: Collection
      collection_type: list
      elements:
        - class: File
          identifier: liver
          path: ../test-data/reads.bam
          filetype: bam
    Known genes:
      class: File
      path: ../test-data/annotation.gff3
      filetype: gff3
    Genome:
      class: File
      path: ../test-data/genome.fa
      filetype: fasta
    Covariance models:
      class: File
      path: ../test-data/families.cm
      filetype: cm
    Method: sensitive
    Reads that a locus must exceed: 50.0
    Reverse stranded: false
  outputs:
    Loci:
      asserts:
        - {that: has_n_lines, n: 100}
        - {that: has_line_matching, expression: '.*\ttRNA\ttRNA\t.*', min: 20}
    Families:
      asserts:
        - {that: has_line_matching, expression: '\d+\t\d+\ttRNA-18\t[^\t]*\t3\t.*'}
    Best match of each locus:
      asserts:
        - {that: has_line_matching, expression: 'locus_2\t\d+\tmiRNA-2\t.*'}
    Report:
      asserts:
        - {that: has_text, text: tRNA-18}
