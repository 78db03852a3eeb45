# shellcheck shell=bash
# Bash completion for mapwise. Commands, options and names come from the program itself.

_mapwise() {
  local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]}
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words
  [[ $command == -* ]] && command=run
  # Bash splits `--option=value` into three words.
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $current == = ]] && current=
  COMPREPLY=()
  [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]] && return

  case $previous in
  --workload | --variant)
    words=$("$program" list 2>/dev/null | sed -n "/^$previous /,/^\$/{/^-/d;s/ .*//p}")
    ;;
  --format) words='table csv json markdown html sarif' ;;
  --host-memory) words='pageable pinned' ;;
  --over) words='size used steps' ;;
  *)
    if [[ $current == -* && $command != cc && $command != c++ && $command != fc ]]; then
      words=$("$program" "$command" --help 2>/dev/null | grep -o ' --[a-z][a-z-]*')
    elif ((COMP_CWORD == 1)); then
      words=$("$program" --help | sed -n 's/^  \([^ ]*\) .*/\1/p')
    fi
    ;;
  esac
  local last=${current##*,}
  mapfile -t COMPREPLY < <(compgen -P "${current%"$last"}" -W "${words-}" -- "$last")
}

complete -o default -F _mapwise mapwise
