<tool id="ncclust_classify" name="ncclust classify" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>predicts each locus's class</description>
    <macros>
        <import>profile_macros.xml</import>
    </macros>
    <expand macro="header" operation="3680"/>
    <command detect_errors="exit_code"><![CDATA[
        @NCCLUST@ classify $needed("features", $features) @STAGE@
        $given("--model", $model)
        @PREDICTION@
        #if $loci
            $needed("--loci", $loci) --out loci.tsv
        #else
            --out predictions.tsv
        #end if
        #if $ranking.graph
            $needed("--graph", $ranking.graph) --candidates candidates.tsv
        #end if
        $given("--clusters", $ranking.clusters)
    ]]></command>
    <inputs>
        <param name="features" type="data" format="npz" label="Features" help="From ncclust encode profiles."/>
        <expand macro="model" help="The one that the features were made with, if any."/>
        <param argument="--loci" type="data" format="tabular,tsv" optional="true" label="Loci" help="From ncclust annotate. The predictions are then filled into this table."/>
        <section name="ranking" title="Ranking candidate genes" help="Needs the loci, and both of these.">
            <param argument="--graph" type="data" format="npz" optional="true" label="Neighbour graph" help="From ncclust neighbours."/>
            <param argument="--clusters" type="data" format="tabular,tsv" optional="true" label="Clusters" help="From ncclust cluster."/>
        </section>
        <expand macro="prediction_section"/>
    </inputs>
    <outputs>
        <expand macro="record_output"/>
        <expand macro="candidates_output">
            <filter>ranking["graph"]</filter>
        </expand>
        <expand macro="table" name="predictions" file="predictions.tsv" label="Predictions" columns="id,prediction,probability">
            <filter>not loci</filter>
        </expand>
        <expand macro="loci_output" name="classified">
            <filter>loci</filter>
        </expand>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="features" value="stages/profile_features.npz" ftype="npz"/>
            <param name="model" value="stages/model.npz" ftype="npz"/>
            <expand macro="holds_at_least" output="predictions" pattern="locus_\d+\ttRNA\t.*" n="20"/>
        </test>
        <test expect_failure="true">
            <param name="features" value="stages/profile_graph.npz" ftype="npz"/>
            <expand macro="refusal" pattern="encode-profiles"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Predicts each locus's class with a probability, from its reads, the make-up of the library and, if it was encoded with one,
the genome. A locus that the model does not recognise is ``unknown``.

Without a table of loci, the result has the probability of every class. With the loci, their neighbour graph and their
clusters, the loci on no known gene are also ranked as **candidate genes**.
    ]]></help>
    <expand macro="profile_citations"/>
</tool>
