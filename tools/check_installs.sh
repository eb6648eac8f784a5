#!/usr/bin/env bash
# Installs from a wheel, from a git URL and by colcon, and runs each on a real bag.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
bin=$root/.venv/bin
bag=$(dirname "$root")/shared/bags/hero_hall_1.bag
export DEPTHFACE_MODEL_DIR=$root/../shared/models
unset PYTHONPATH AMENT_PREFIX_PATH _ROS_WHEELS_BOOTSTRAP_COMPLETE
[ -f "$bag" ] || { echo "This check needs the bags and models in $root/../shared"; exit 1; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
source=$work/src/depthface_ros
mkdir -p "$source"
tar -c --exclude=.venv --exclude=.git --exclude='*.egg-info' --exclude='.*_cache' \
  --exclude=./build --exclude=./install --exclude=./log . | tar -x -C "$source"
ln -s "$root/../shared" "$work/src/shared"
cd "$work"

finds_the_face() {
  "$1" run "$bag" --jsonl out.jsonl --bag out_bag --video out.mp4 --force
  "$bin/python" -c "import json; assert json.load(open('out.jsonl'))['faces'][0]['position']"
}

with_pip() {
  echo "== $1"
  "$bin/uv" venv --quiet --python "$bin/python" "$1"
  "$bin/uv" pip install --quiet --python "$1" "$2"
  "$1/bin/python" -c "import importlib.util as u; assert not u.find_spec('rclpy')"
  finds_the_face "$1/bin/depthface"
}

git -C "$source" init --quiet
git -C "$source" add --all
git -C "$source" -c user.name=check -c user.email=check@localhost commit --quiet -m 'Check'
"$bin/uv" build --quiet --wheel --python "$bin/python" --out-dir dist "$source"
with_pip wheel dist/*.whl
with_pip git "git+file://$source"

if [ ! -x "$bin/colcon" ]; then
  echo 'No ROS 2 here, so the colcon install is not checked.'
  exit
fi
echo '== colcon'
"$bin/colcon" build --base-paths "$source"
prefix=$work/install/depthface_ros
for file in "$source"/launch/*.launch.py "$source"/config/*; do
  cmp "$file" "$prefix/share/depthface_ros/${file#"$source"/}"
done
test -f "$prefix/share/depthface_ros/config/fastdds_large_images.xml"
set +u && . install/setup.bash && set -u
"$bin/python" -c "import depthface_ros as d; assert d.__file__.startswith('$prefix'), d.__file__"
finds_the_face "$prefix/lib/depthface_ros/depthface"
# `make test` has run the rest.
"$bin/colcon" test --base-paths "$source" --return-code-on-test-failure \
  --pytest-args test/test_packaging.py test/ros/test_play.py || {
  "$bin/colcon" test-result --verbose
  exit 1
}
echo 'All three installs work.'
