# Bash completion for foulplay. It asks the program, so it cannot fall behind.
_foulplay() {
  local word=${COMP_WORDS[COMP_CWORD]} choices
  case ${COMP_WORDS[COMP_CWORD - 1]} in
    --only | --skip | --until) choices=$("$1" rules | grep -oE '^[a-z]+\.[a-z-]+') ;;
    --flaw) choices=$("$1-target" --list-flaws | cut -d ' ' -f 1) ;;
    --target) choices="match envelope frames binary readers" ;;
    *)
      if ((COMP_CWORD == 1)); then
        choices="--help --version $("$1" --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z]*\).*/\1/p')"
      elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help | grep -oE '^  (-h,)?--[a-z-]+' | grep -oE -- '--[a-z-]+')
      fi
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$word")
}
complete -o default -F _foulplay foulplay
