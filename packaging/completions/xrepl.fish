# Completion of xrepl for fish.

set -l commands run demo learn bench doctor jupyter version help
set -l first "not __fish_seen_subcommand_from $commands"

complete -c xrepl -n $first -a run -d 'Run a script'
complete -c xrepl -n $first -a demo -d 'Create, slice, shuffle and exchange an array'
complete -c xrepl -n $first -a learn -d 'Go on with the lessons, or open one'
complete -c xrepl -n $first -a bench -d 'Time operations beside a plain copy'
complete -c xrepl -n $first -a doctor -d 'Show the devices and libraries, and what is missing'
complete -c xrepl -n $first -a jupyter -d 'Register the kernel for notebooks'
complete -c xrepl -n $first -a version -d 'Show the version'
complete -c xrepl -n $first -a help -d 'Show the commands and flags'
complete -c xrepl -n '__fish_seen_subcommand_from demo bench doctor jupyter version help' -f
complete -c xrepl -n '__fish_seen_subcommand_from jupyter; and not __fish_seen_subcommand_from install' -a install

complete -c xrepl -s e -x -d 'Run one cell'
complete -c xrepl -l devices -x -a 'auto gpu cpu dry' -d 'Choose the devices'
complete -c xrepl -l device-memory -x -d 'Limit the memory of each device'
complete -c xrepl -l mpi -x -d 'Serve devices from a job'
complete -c xrepl -l topology -rF -a 'nvlink pcie cluster' -d 'Choose the machine of modelled times'
complete -c xrepl -l color -x -a 'auto always never' -d 'Say when to use colour'
complete -c xrepl -l check -d 'Find races and other mistakes in kernels'
complete -c xrepl -l log2 -x -d 'For bench: large arrays hold 2^N values'
complete -c xrepl -l verify -d 'For learn: run all that is in the lessons'
complete -c xrepl -l notebooks -x -a '(__fish_complete_directories)' -d 'For learn: write the lessons for Jupyter'
complete -c xrepl -l version -d 'Show the version'
