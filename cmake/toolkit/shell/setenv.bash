# The name that older run.sh scripts source.
source "$(dirname "${BASH_SOURCE[0]:-$0}")/../set_env.sh"
