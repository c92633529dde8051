# Galaxy's job configuration for ncclust on Slurm. docs/galaxy.md gives the measurements behind the sizes.
# Galaxy passes a job's cores on as GALAXY_SLOTS, and the wrappers pass that on as --threads.
runners:
  local:
    load: galaxy.jobs.runners.local:LocalJobRunner
  slurm:
    # Calls sbatch and squeue, so it needs no DRMAA library.
    load: galaxy.jobs.runners.cli:ShellJobRunner

execution:
  default: local
  environments:
    local:
      runner: local
    ncclust_small: &slurm
      runner: slurm
      shell_plugin: LocalShell
      job_plugin: Slurm
      job_--cpus-per-task: 1
      job_--mem: 4G
    ncclust_serial:
      <<: *slurm
      job_--mem: 10G
    ncclust_medium:
      <<: *slurm
      job_--cpus-per-task: 4
      job_--mem: 12G
    ncclust_large:
      <<: *slurm
      job_--cpus-per-task: 8
      job_--mem: 24G

tools:
  - {id: ncclust_classify, environment: ncclust_small}
  - {id: ncclust_cliques, environment: ncclust_small}
  - {id: ncclust_evaluate, environment: ncclust_small}
  - {id: ncclust_sequences, environment: ncclust_small}
  - {id: ncclust_split, environment: ncclust_small}
  - {id: ncclust_annotate, environment: ncclust_serial}
  - {id: ncclust_cluster, environment: ncclust_serial}
  - {id: ncclust_compare, environment: ncclust_serial}
  - {id: ncclust_plot, environment: ncclust_serial}
  - {id: ncclust_report, environment: ncclust_serial}
  - {id: ncclust_blocks, environment: ncclust_medium}
  - {id: ncclust_encode_profiles, environment: ncclust_medium}
  - {id: ncclust_encode_structures, environment: ncclust_medium}
  - {id: ncclust_families, environment: ncclust_medium}
  - {id: ncclust_fold, environment: ncclust_medium}
  - {id: ncclust_mirnas, environment: ncclust_medium}
  - {id: ncclust_tags, environment: ncclust_medium}
  - {id: ncclust_train, environment: ncclust_medium}
  - {id: ncclust_blockclust, environment: ncclust_large}
  - {id: ncclust_neighbours, environment: ncclust_large}
  - {id: ncclust_refine, environment: ncclust_large}
  - {id: ncclust_rnascclust, environment: ncclust_large}
