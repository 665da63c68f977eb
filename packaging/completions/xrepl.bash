# Completion of xrepl for bash.

_xrepl() {
	local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command='' choices='' files='' i

	# Bash makes a word of each = and :, as in "--devices=cpu:4".
	for ((i = 1; i < COMP_CWORD; i++)); do
		case ${COMP_WORDS[i]} in
		-e | --devices | --device-memory | --mpi | --topology | --color | --log2 | --notebooks)
			[[ ${COMP_WORDS[++i]} == = ]] && ((i++)) ;;
		:) ((i++)) ;;
		-*) ;;
		*) command+=" ${COMP_WORDS[i]}" ;;
		esac
	done
	[[ $word == = ]] && word=
	[[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

	case $previous in
	--devices) choices='auto gpu cpu dry' ;;
	--color) choices='auto always never' ;;
	--topology) choices='nvlink pcie cluster' files=-f ;;
	--notebooks) files=-d ;;
	-e | --device-memory | --mpi | --log2 | :) ;;
	*)
		if [[ $word == -* ]]; then
			choices='-e --devices --device-memory --mpi --topology --color --check --log2 --verify --notebooks --version'
		else
			case ${command# } in
			'') choices='run demo learn bench doctor jupyter version help' files=-f ;;
			jupyter) choices=install ;;
			demo | bench* | doctor | jupyter\ * | version | help) ;;
			*) files=-f ;;
			esac
		fi ;;
	esac

	local IFS=$'\n'
	COMPREPLY=($(compgen $files -W "${choices// /$'\n'}" -- "$word"))
}

complete -o filenames -F _xrepl xrepl
