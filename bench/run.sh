#!/usr/bin/env bash
# Times xrepl, and on a GPU the peers that are installed, in one run. Usage: run.sh [ROW]...
# XREPL names the binary; the default is bin/xrepl.
set -euo pipefail
here=$(dirname "$0")
xrepl=${XREPL:-$here/../bin/xrepl}

starts=21
for _ in $(seq $starts); do
  begin=$(date +%s%N)
  "$xrepl" --devices cpu:4 -e 'xp.Arange(20).Mul(2).Sum().Int()' >/dev/null
  echo $((($(date +%s%N) - begin) / 1000000))
done | sort -n | sed -n "$((starts / 2 + 1))s/.*/start to first result on cpu:4: & ms/p"

if ! "$xrepl" --devices gpu:1 -e 'xp.Devices()[0].Model'; then
  exec "$xrepl" run --devices cpu:4 "$here/main.go" -log2 24 "$@"
fi
for devices in gpu:1 gpu:4; do
  "$xrepl" run --devices $devices "$here/main.go" "$@"
  "$xrepl" run --devices $devices "$here/main.go" -steps 10000
done
for peer in cupy cupyx torch torch.compile jax.jit; do
  if python3 -c "import importlib.util as u, sys; sys.exit(u.find_spec('${peer%.*}') is None)"; then
    python3 "$here/peers_gpu.py" $peer "$@"
  else
    echo "$peer is not installed"
  fi
done
