#!/usr/bin/env bash
# peers.sh TOOL N DIR: write the pipeline prepare -> N x train -> collect for one tool.
# Each stage reads one key of params.yaml and appends a line to ran.log, so that
# the harness can count the commands that really ran.
set -euo pipefail
tool=${1:?wug|libraries|sweep|sheet|decided|dvc|snakemake|targets|make} n=${2:?N} dir=${3:?DIR}
self=$(cd "$(dirname "$0")" && pwd)/peers.sh
mkdir -p "$dir" && cd "$dir"
printf 'size: 10\nrate: 0.1\ntitle: t0\nseeds: [%s]\n' "$(seq -s, "$n")" >params.yaml
cat >stage.sh <<'EOF'
echo "$1" >>ran.log
case $1 in
prepare) mkdir -p out/train; seq "$2" >out/data.txt ;;
train) { echo "seed $2 rate $3"; cat out/data.txt; } >"out/train/$2.txt" ;;
collect) { echo "$2"; cat out/train/*.txt; } >out/all.txt ;;
esac
EOF

case $tool in
wug)
	# The same script, with the paths at which a task sees its files.
	sed -e 's|>>ran.log|>>"$RAN_LOG"|' -e 's|out/train/\*.txt|train/*/train.txt|' -e 's|"out/train/$2.txt"|train.txt|' \
		-e 's|cat out/data|cat prepare/data|' -e 's|mkdir -p out/train; ||' -e 's|>out/|>|' stage.sh >task.sh
	mv task.sh stage.sh && rm params.yaml
	printf 'axes:\n  seed: 1..%d\n' "$n" >experiment.yaml
	cat >>experiment.yaml <<'EOF'
stages:
  prepare:
    run: sh stage.sh prepare $size
    inputs: [stage.sh]
    outputs: [data.txt]
    params: {size: 10}
    pass: [RAN_LOG]
  train:
    run: sh stage.sh train $seed $rate
    inputs: [stage.sh, prepare]
    outputs: [train.txt]
    each: [seed]
    params: {rate: 0.1}
    pass: [RAN_LOG]
  collect:
    run: sh stage.sh collect $title
    inputs: [stage.sh, train]
    outputs: [all.txt]
    gather: [seed]
    params:
      title: t0
    pass: [RAN_LOG]
EOF
	;;
libraries)
	# The same for wug, with each task reading 1,500 files of Python's libraries.
	bash "$self" wug "$n" .
	find /usr/lib/python3 -name '*.py' -size +0 | sort | sed -n 1,1500p >libraries.txt
	sed -i 's/inputs: \[stage.sh/&, libraries.txt/' experiment.yaml
	echo 'head -qc1 $(cat libraries.txt) >/dev/null' >>stage.sh
	;;
sweep)
	# The same shape for wug, with a script that starts no other program: 100,000
	# names do not fit on the command line of cat.
	bash "$self" wug "$n" .
	printf '%s\n' 'echo "$1" >>"$RAN_LOG"' 'case $1 in prepare) f=data ;; train) f=train ;; *) f=all ;; esac' 'echo "$2" >$f.txt' >stage.sh
	;;
sheet)
	bash "$self" sweep "$n" .
	{ echo seed; seq "$n"; } >seeds.csv
	sed -i 's|^  seed: .*|  seed: {table: seeds.csv}|' experiment.yaml
	;;
decided)
	bash "$self" sweep "$n" .
	sed -i 's|^  seed: .*|  seed: {table: list/seeds.csv}|' experiment.yaml
	echo "  list: {run: '{ echo seed; seq $n; } >seeds.csv', outputs: [seeds.csv]}" >>experiment.yaml
	;;
dvc)
	git init -q && dvc init -q
	cat >dvc.yaml <<'EOF'
stages:
  prepare:
    cmd: sh stage.sh prepare ${size}
    outs: [out/data.txt]
  train:
    foreach: ${seeds}
    do:
      cmd: sh stage.sh train ${item} ${rate}
      deps: [out/data.txt]
      outs: ["out/train/${item}.txt"]
  collect:
    cmd: sh stage.sh collect ${title}
    deps: [out/train]
    outs: [out/all.txt]
EOF
	;;
snakemake)
	cat >Snakefile <<'EOF'
configfile: "params.yaml"
rule collect:
    input: expand("out/train/{seed}.txt", seed=config["seeds"])
    output: "out/all.txt"
    params: title=config["title"]
    shell: "sh stage.sh collect {params.title}"
rule train:
    input: "out/data.txt"
    output: "out/train/{seed}.txt"
    params: rate=config["rate"]
    shell: "sh stage.sh train {wildcards.seed} {params.rate}"
rule prepare:
    output: "out/data.txt"
    params: size=config["size"]
    shell: "sh stage.sh prepare {params.size}"
EOF
	;;
targets)
	cat >_targets.R <<'EOF'
library(targets)
p <- yaml::read_yaml("params.yaml")
stage <- function(out, ..., deps = NULL) {
  stopifnot(system2("sh", c("stage.sh", ...)) == 0)
  out
}
list(
  tar_target(seed, c(!!!p$seeds)),
  tar_target(prepare, stage("out/data.txt", "prepare", !!p$size), format = "file"),
  tar_target(train, stage(sprintf("out/train/%d.txt", seed), "train", seed, !!p$rate, deps = prepare),
             pattern = map(seed), format = "file"),
  tar_target(collect, stage("out/all.txt", "collect", !!p$title, deps = train), format = "file")
)
EOF
	;;
make)
	# make knows no parameters: copy each key to a file that is rewritten only on change.
	cat >param.sh <<'EOF'
v=$(sed -n "s/^${1#p/}: //p" params.yaml)
mkdir -p p; [ "$v" = "$(cat "$1" 2>/dev/null)" ] || echo "$v" >"$1"
EOF
	echo "SEEDS := $(seq -s' ' "$n")" >Makefile
	cat >>Makefile <<'EOF'
MAKEFLAGS += -r
out/all.txt: $(SEEDS:%=out/train/%.txt) p/title ; sh stage.sh collect $(file <p/title)
out/train/%.txt: out/data.txt p/rate ; sh stage.sh train $* $(file <p/rate)
out/data.txt: p/size ; sh stage.sh prepare $(file <p/size)
p/size p/rate p/title: params.yaml ; sh param.sh $@
EOF
	;;
*) echo "peers.sh: unknown tool $tool" >&2; exit 2 ;;
esac
