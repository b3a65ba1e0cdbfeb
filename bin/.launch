#!/bin/sh
# Each stylo-* here is a link to this file, which runs the command of that name from the checkout.
checkout=$(dirname "$(dirname "$(readlink -f "$0")")")
python=$checkout/.venv/bin/python
[ -x "$python" ] || python=python3
name=${0##*/}
PYTHONPATH=$checkout${PYTHONPATH:+:$PYTHONPATH} exec "$python" -P -c "from stylotools.cli.${name#stylo-} import main; main()" "$@"
