# Source this from bash or zsh to put ascsim where builds look for the vendor's toolkit.
eval "$("$(dirname "${BASH_SOURCE[0]:-$0}")/../../bin/ascsim" env)"
