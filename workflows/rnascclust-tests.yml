- doc: Two families in a genome alignment, by the published method
  job:
    Alignments:
      class: File
      path: ../test-data/alignments.maf
      filetype: maf
    Method: published
    Single sequences: false
    Species of interest: species2
    Build covariance models: true
  outputs:
    Clusters:
      asserts:
        - {that: has_line_matching, expression: 'species2\.chr1:\S+\t[12](\t.*)?', n: 12}
    Left out:
      asserts:
        - {that: has_n_lines, n: 2}
    Covariance models:
      element_tests:
        cluster_1:
          asserts:
            - {that: has_text, text: INFERNAL1/a}
    Report:
      asserts:
        - {that: has_text, text: published}
