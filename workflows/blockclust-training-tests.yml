- doc: A model fitted to the library's own genes predicts them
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
    Method: sensitive
    Reads that a locus must exceed: 50.0
    Reverse stranded: false
  outputs:
    Cross-validated scores:
      asserts:
        - {that: has_line_matching, expression: '(miRNA\t30|tRNA\t22)\t\d+(\t(1|0\.9\d*)){2}', n: 2}
    Loci:
      asserts:
        - {that: has_line_matching, expression: '.*\tsnoRNA_HACA\tsnoRNA_HACA\t.*', min: 8}
    New candidates:
      asserts:
        - {that: has_n_lines, n: 18}
