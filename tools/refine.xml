<tool id="ncclust_refine" name="ncclust refine" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>aligns each cluster, and builds covariance models</description>
    <macros>
        <import>structure_macros.xml</import>
    </macros>
    <expand macro="header" operation="0502"/>
    <command detect_errors="exit_code"><![CDATA[
        @NCCLUST@ refine $needed("candidates", $candidates) $given("graph", $graph) $given("folded", $folded) --out clusters.tsv @STAGE@
        --summary cluster_summary.tsv
        --items items.tsv
        --stockholm all_clusters.sto
        --alignments-dir alignments
        #if $models or $modelling.calibrate or $modelling.method == "published"
            --models-dir models
        #end if
        #if $orthologs
            --orthologs-dir alignments_with_orthologs
        #end if
        --bed clusters.bed
        @MODELS@
        --neighbourhood $modelling.neighbourhood
        --rho $modelling.rho
        --min-size $min_size
        --seed $seed
        @ORDER_CLUSTER_FILES@
        @EXPLAIN_EMPTY_BED@
    ]]></command>
    <inputs>
        <expand macro="run_or" name="candidates" format="tabular,tsv" file="clusters" help="the clusters from ncclust cluster"/>
        <expand macro="graph_input"/>
        <expand macro="folded_input"/>
        <expand macro="models_flag"/>
        <param name="orthologs" type="boolean" label="Also write each cluster's alignment with its members' orthologs"/>
        <expand macro="min_size"/>
        <expand macro="models_section">
            <param name="method" type="select" label="Method that made the clusters" help="The published method builds models in any case. Choose it here to get them.">
                <option value="sensitive" selected="true">Sensitive</option>
                <option value="published">As published</option>
            </param>
            <expand macro="candidate_fields"/>
        </expand>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <expand macro="record_output"/>
        <expand macro="orthologs_output"><filter>orthologs</filter></expand>
        <expand macro="bed_output"/>
        <expand macro="output" name="stockholm" format="stockholm" file="all_clusters.sto" label="All clusters' alignments, for the report"/>
        <expand macro="cluster_outputs" method="modelling['method']"/>
        <expand macro="clusters_output"/>
    </outputs>
    <tests>
        <test expect_num_outputs="8">
            <param name="candidates" value="stages/structure_clusters.tsv" ftype="tabular"/>
            <param name="graph" value="stages/structure_graph.npz" ftype="npz"/>
            <param name="folded" value="stages/folded.sto" ftype="stockholm"/>
            <param name="models" value="true"/>
            <expand macro="holds" output="summary" pattern="\d\t6\t.*\({4}.*" n="5"/>
            <expand macro="first_cluster_holds" collection="cluster_alignments" count="5" text="#=GC SS_cons"/>
            <expand macro="first_cluster_holds" collection="cluster_models" count="5" text="INFERNAL1/a"/>
        </test>
        <test expect_failure="true">
            <param name="candidates" value="stages/profile_clusters.tsv" ftype="tabular"/>
            <param name="graph" value="stages/structure_graph.npz" ftype="npz"/>
            <param name="folded" value="stages/folded.sto" ftype="stockholm"/>
            <expand macro="refusal" pattern="one run"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Aligns the members of each cluster of structured RNAs by sequence and structure, and finds their consensus structure and
covarying pairs. It can also build a covariance model of each cluster, with which Infernal searches genomes.

It also revises the clusters, for up to 15 rounds in this one job. The sensitive method merges clusters of one family and
recruits further members. In the published method a covariance model of each candidate cluster decides which items belong,
and the rest are clustered again.

Given a **Results archive** in place of the clusters, it keeps that run's clusters and alignments, and builds the models from them.

The models need ``cmcalibrate`` before a search, unless you have them calibrated here.
    ]]></help>
    <expand macro="structure_citations">
        <citation type="doi">10.1371/journal.pcbi.0030065</citation>
        <expand macro="infernal_paper"/>
    </expand>
</tool>
