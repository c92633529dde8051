<macros>
    <import>macros.xml</import>

    <!-- Galaxy takes an uploaded Clustal file for plain text. -->
    <token name="@ALIGNMENT_FORMATS@">stockholm,maf,maf.gz,clustal,fasta,fasta.gz,txt</token>

    <xml name="alignments" token_multiple="true" token_several="several datasets or a collection work too.">
        <param name="files" type="data" format="@ALIGNMENT_FORMATS@" multiple="@MULTIPLE@" label="Alignments" help="Stockholm, MAF, Clustal or aligned FASTA. One dataset may hold many alignments; @SEVERAL@"/>
        <param argument="--single-sequences" type="boolean" truevalue="--single-sequences" falsevalue="" label="Use single sequences" help="For plain FASTA, where each sequence is an item. Of an alignment, only the sequence of interest is then used."/>
    </xml>
    <xml name="records_section">
        <section name="records" title="Rows, windows and strands">
            <expand macro="text" argument="--reference" label="Species or row of interest" help="Such as hg38. Leave it empty for the first row of each alignment."/>
            <param argument="--window" type="integer" value="0" min="0" max="2000" label="Window length (nt)" help="Cuts long alignments into overlapping windows; 0 leaves them whole."/>
            <param argument="--step" type="integer" value="0" min="0" label="Step between windows (nt)" help="0 stands for half a window."/>
            <param argument="--both-strands" type="boolean" truevalue="--both-strands" falsevalue="" label="Try both strands" help="For genome alignments, where the transcribed strand is unknown."/>
            <param argument="--min-length" type="integer" value="20" min="5" label="Shortest sequence of interest (nt)"/>
            <param argument="--max-rows" type="integer" value="50" min="1" max="500" label="Most rows to use" help="Deeper alignments are thinned."/>
        </section>
    </xml>
    <token name="@ALIGNMENTS@"><![CDATA[
        @NAMED_FILES@
        $single_sequences
        #if $records.reference
            --reference=${shlex.quote(str($records.reference))}
        #end if
        --window $records.window
        --step $records.step
        $records.both_strands
        --min-length $records.min_length
        --max-rows $records.max_rows
    ]]></token>

    <xml name="folding_section">
        <section name="folding" title="Folding">
            <param argument="--covariation" type="boolean" truevalue="--covariation" falsevalue="" label="Test every alignment for covarying pairs" help="The published method always does. Clusters are tested in any case."/>
            <param argument="--tau" type="float" value="0.9" min="0" max="1" label="Published method: least reliability of a conserved pair" help="Such pairs constrain the fold of the sequence of interest."/>
        </section>
    </xml>
    <token name="@FOLDING@">--method $method $folding.covariation --tau $folding.tau</token>
    <xml name="folded_input" token_optional="false" token_help="From ncclust fold: one dataset, or the collection of all shards.">
        <param name="folded" type="data" format="stockholm" multiple="true" optional="@OPTIONAL@" label="Folded alignments" help="@HELP@"/>
    </xml>
    <token name="@FOLDED@"><![CDATA[
        #for $shard in $folded
            '$shard'
        #end for
    ]]></token>

    <xml name="models_flag">
        <param argument="--models" type="boolean" truevalue="--models" falsevalue="" label="Build a covariance model for each cluster" help="For searching genomes with Infernal."/>
    </xml>
    <xml name="models_section">
        <section name="modelling" title="Covariance models">
            <param argument="--calibrate" type="boolean" truevalue="--calibrate" falsevalue="" label="Calibrate the models" help="cmsearch needs calibrated models. This takes minutes for each; you can also run cmcalibrate later, on the ones you want."/>
            <param argument="--calibration-mb" type="float" value="0.5" min="0.01" max="160" label="Random sequence to calibrate on (Mb)"/>
            <param argument="--rounds" type="integer" value="15" min="0" label="Published method: most rounds" help="Each round builds models from the items that are left. 0 keeps the candidate clusters as they are."/>
            <param argument="--min-bits" type="float" value="20" min="1" max="1000" label="Published method: score at which a model admits an item (bits)"/>
            <yield/>
        </section>
    </xml>
    <token name="@MODELS@"><![CDATA[
        #if $models
            $models $modelling.calibrate
        #end if
        --calibration-mb $modelling.calibration_mb
        --rounds $modelling.rounds
        --min-bits $modelling.min_bits
    ]]></token>

    <xml name="structures_output">
        <expand macro="output" name="structures" format="dbn" file="structures.dbn" label="Structures"/>
    </xml>
    <xml name="folded_output">
        <expand macro="output" name="folded" format="stockholm" file="folded.sto" label="Folded alignments"><yield/></expand>
    </xml>
    <xml name="cluster_outputs">
        <collection name="cluster_models" type="list" label="Covariance models (${tool.name} on ${on_string})">
            <discover_datasets pattern="(?P&lt;designation&gt;cluster_(?P&lt;name&gt;\d+))\.cm" sort_by="numeric_name" directory="models" format="cm"/>
            <filter>models</filter>
        </collection>
        <collection name="cluster_alignments" type="list" label="Alignments of the clusters (${tool.name} on ${on_string})">
            <discover_datasets pattern="(?P&lt;designation&gt;cluster_(?P&lt;name&gt;\d+))\.sto" sort_by="numeric_name" directory="alignments" format="stockholm"/>
        </collection>
        <expand macro="table" name="summary" file="cluster_summary.tsv" label="Summary of the clusters" columns="cluster,size,support,mean_identity,base_pairs,covarying_pairs,consensus,structure"/>
    </xml>

    <xml name="first_cluster_holds" tokens="collection,count,text">
        <output_collection name="@COLLECTION@" type="list" count="@COUNT@">
            <element name="cluster_1">
                <assert_contents>
                    <has_text text="@TEXT@"/>
                </assert_contents>
            </element>
        </output_collection>
    </xml>

    <xml name="structure_citations">
        <citations>
            <expand macro="rnascclust_paper"/>
            <yield/>
        </citations>
    </xml>
    <xml name="folding_papers">
        <citation type="doi">10.1186/1748-7188-6-26</citation>
        <citation type="doi">10.1093/nar/gkn544</citation>
        <citation type="doi">10.1038/nmeth.4066</citation>
    </xml>
</macros>
