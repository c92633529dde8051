<tool id="ncclust_blockclust" name="ncclust BlockClust" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>clusters and classifies small RNA-seq loci, from mapped reads to a report</description>
    <macros>
        <import>profile_macros.xml</import>
    </macros>
    <expand macro="header" operation="3432"/>
    <command detect_errors="exit_code"><![CDATA[
        @NCCLUST@ blockclust @NAMED_FILES@ --out . @THREADS@
        --method $method
        @GENOME@
        @READS@
        @BLOCKS@
        @ANNOTATION@
        $given("--model", $prediction.model)
        @PREDICTION@
        @CLUSTERING@
        #if $samples or $design.control or $design.case or $design.needs_sheet
            $needed("--samples", $samples)
            --fdr $design.fdr
            @DESIGN@
        #end if
        --sample-counts samples
        --flank $advanced.flank
        --neighbours '$advanced.neighbours'
        --seed $advanced.seed
        @REPORT@
        --drawn-clusters $advanced.drawn_clusters
        $if_empty("tag_counts.tsv", "There is only one sample. The block groups list its reads by tag.")
    ]]></command>
    <inputs>
        <expand macro="libraries"/>
        <expand macro="annotation"/>
        <expand macro="genome" help="The one that the reads were mapped to. With it, hairpins and motifs join the read profile as evidence, miRNA precursors are folded, and untemplated 3' tails are shown. CRAM files need it."/>
        <param argument="--samples" type="data" format="tabular,tsv,csv,txt" optional="true" label="Sample sheet" help="To compare two groups of samples: a table with the columns 'sample' and 'group', and optionally 'batch' or 'pair'."/>
        <expand macro="method"/>
        <expand macro="min_cluster_height"/>
        <expand macro="reads_section"/>
        <expand macro="blocks_section"/>
        <expand macro="labels_section"/>
        <expand macro="prediction_section">
            <expand macro="model" help="From ncclust train, with the same method. Without one, the shipped model is used."/>
        </expand>
        <expand macro="clustering_section"/>
        <expand macro="design_section">
            <expand macro="fdr"/>
            <param name="needs_sheet" type="boolean" label="Stop if there is no sample sheet" help="For workflows that are meant to compare."/>
        </expand>
        <section name="advanced" title="Other settings">
            <param argument="--flank" type="integer" value="70" min="0" max="500" label="Published method with a genome: flank folded on each side of a locus (nt)"/>
            <expand macro="drawn_clusters"/>
            <expand macro="neighbour_count"/>
            <expand macro="seed"/>
        </section>
        <param name="extras" type="select" multiple="true" optional="true" label="More results">
            <option value="groups">Block groups, for the stage tools</option>
            <option value="tag_counts">Reads by tag and sample (needs several samples)</option>
            <option value="products">Products, such as mir-21-5p, and their reads by sample</option>
            <option value="multiqc">Sample metrics for MultiQC</option>
            <expand macro="run_options"/>
        </param>
    </inputs>
    <outputs>
        <expand macro="run_outputs"/>
        <expand macro="output" name="groups" format="tabular" file="blocks.txt" label="Block groups">
            <expand macro="if_chosen" extra="groups"/>
        </expand>
        <expand macro="tag_counts_output"><expand macro="if_chosen" extra="tag_counts"/></expand>
        <expand macro="multiqc_output"><expand macro="if_chosen" extra="multiqc"/></expand>
        <expand macro="products_output"><expand macro="if_chosen" extra="products"/></expand>
        <expand macro="product_counts_output"><expand macro="if_chosen" extra="products"/></expand>
        <expand macro="sample_counts_output"/>
        <expand macro="counts_output"/>
        <expand macro="tracks_output"/>
        <expand macro="bed_output"/>
        <expand macro="clusters_output"/>
        <expand macro="mirnas_output">
            <filter>genome or builtin_genome</filter>
        </expand>
        <expand macro="comparison_output">
            <filter>samples</filter>
        </expand>
        <expand macro="candidates_output"/>
        <expand macro="loci_output"/>
        <expand macro="report_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="11">
            <param name="files" value="reads.bam" ftype="bam"/>
            <param name="annotation" value="annotation.gff3" ftype="gff3"/>
            <param name="genome" value="genome.fa" ftype="fasta"/>
            <expand macro="holds_at_least" output="loci" pattern=".*\tmiRNA\tmiRNA\t.*" n="27">
                <has_n_lines n="100"/>
                <has_line_matching expression=".*\ttRNA\t.*\tCCA(\t.*)?" min="5"/>
            </expand>
            <expand macro="holds_at_least" output="bed" pattern="chr\d\t\d+\t\d+\tlocus_\d+:cluster_\d+\t\d+\t[+-]" n="80"/>
            <expand macro="holds" output="counts" pattern="id\treads.bam"/>
            <expand macro="holds_at_least" output="report" pattern="history_dataset_as_image.*" n="4"/>
            <output_collection name="tracks" type="list" count="3">
                <element name="coverage_plus" ftype="bedgraph">
                    <assert_contents>
                        <has_line_matching expression="chr1\t\d+\t\d+\t[\d.]+" min="100"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <test expect_num_outputs="20">
            <param name="files" value="control_1.bed,treated_1.bed" ftype="interval"/>
            <param name="method" value="published"/>
            <section name="advanced">
                <param name="neighbours" value="2"/>
                <param name="drawn_clusters" value="1"/>
            </section>
            <param name="extras" value="groups,tag_counts,products,multiqc,representatives,tree,neighbours,dropped,run"/>
            <expand macro="holds" output="run" pattern=" *&quot;method&quot;: &quot;published&quot;,?" n="1"/>
            <expand macro="holds" output="tag_counts" pattern="id\tstart\tend\tsequence\tcontrol_1.bed\ttreated_1.bed"/>
            <expand macro="holds" output="multiqc" pattern="(control|treated)_1.bed\t\d+\t.*" n="2"/>
            <expand macro="holds" output="neighbour_table" pattern="locus_1\t.*" n="2"/>
            <output_collection name="sample_counts" type="list" count="2">
                <element name="treated_1.bed">
                    <assert_contents>
                        <has_line_matching expression="id\ttreated_1.bed"/>
                        <has_line_matching expression="[^\t]+\t\d+" min="90"/>
                    </assert_contents>
                </element>
            </output_collection>
            <expand macro="holds" output="tree" pattern="\(.*cluster_1:.*;"/>
        </test>
        <test expect_failure="true">
            <param name="files" value="reads.bam" ftype="bam"/>
            <param name="annotation" value="annotation.gff3" ftype="gff3"/>
            <section name="reads">
                <param name="reverse_stranded" value="true"/>
            </section>
            <expand macro="refusal" pattern="antisense"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Each class of non-coding RNA is cut into small RNAs in its own way, and so leaves its own pattern of reads. This tool
finds the expressed loci of your libraries, clusters them by that pattern, and predicts each one's class: miRNA, tRNA,
C/D or H/ACA snoRNA, rRNA, snRNA, Y RNA, piRNA, siRNA, decay, or unknown. It needs only mapped reads, from any species.

Trim the adapters before mapping, and keep multi-mapping reads, as many small RNA genes have copies.

**Results**

@REPORT_HELP@

- **Loci**: position, reads, known gene and its class, and the predicted class with its probability. Coordinates count
  from 0, as in BED.
- **Candidate genes**: the loci on no known gene, the most promising first.
- **Clusters**: each locus's cluster, as a table and as BED.
- **Changes in processing**, with a sample sheet, and the **evidence for the miRNAs**, with a genome.
- **Tracks**: the loci as GFF3, and each strand's coverage in reads per million, for IGV or JBrowse.
- **Reads by locus and sample**, as whole numbers.
- **Counts for DESeq2**: a dataset with a header for each sample. Its rows are products, such as mir-21-5p, with gene
  copies counted once.

**Limits**

A locus with few reads has a vague pattern. The shipped model was fitted to human, cattle, fly, worm and *Arabidopsis*
libraries, and misses most snRNAs and Y RNAs. For your own classes, fit a model with *ncclust train*.
The workflows run this analysis stage by stage.
    ]]></help>
    <expand macro="profile_citations"/>
</tool>
