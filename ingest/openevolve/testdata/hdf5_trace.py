"""Writes traces with h5py, laid out as OpenEvolve lays them out.

    hdf5_trace.py              rewrites the simulated trace.jsonl.gz and trace.hdf5.gz beside this file
    hdf5_trace.py IN OUT       converts a JSONL trace, for a benchmark
"""

import gzip
import io
import json
import sys
from pathlib import Path

import h5py


def convert(records, target):
    with h5py.File(target, "w") as file:
        notes = file.create_group("metadata")
        notes.attrs["total_traces"] = len(records)
        notes.attrs["include_code"] = True
        traces = file.create_group("traces")
        for number, record in enumerate(records):
            group = traces.create_group(f"trace_{number:06d}")
            for key, value in record.items():
                group.attrs[key] = json.dumps(value) if isinstance(value, (dict, list)) else value


def simulated():
    """Enough records for a tree of two levels, with texts that are empty, long, not ASCII or like JSON."""
    responses = {1: "", 2: '{"like": "JSON"}', 3: 'é "漢" \\ \x1b\r\n😀', 4: "long " * 14000}
    for i in range(1, 301):
        yield {
            "iteration": i,
            "timestamp": 1.7e9 + i / 8,
            "parent_id": f"p{i // 2}",
            "child_id": f"p{i}",
            "parent_metrics": {"combined_score": i // 2 / 512},
            "child_metrics": {"combined_score": i / 512, "spread": float("nan")},
            "child_code": f"x = {i}\n",
            "prompt": {"system": "Be brief.", "user": f"Improve p{i // 2}."},
            "llm_response": responses.get(i, "Raised x."),
            "island_id": i % 3,
        }


if len(sys.argv) == 3:
    convert([json.loads(line) for line in open(sys.argv[1], encoding="utf-8")], sys.argv[2])
else:
    records = list(simulated())
    image = io.BytesIO()
    convert(records, image)
    lines = "".join(json.dumps(record) + "\n" for record in records)
    for name, content in {"trace.hdf5.gz": image.getvalue(), "trace.jsonl.gz": lines.encode()}.items():
        Path(__file__).with_name(name).write_bytes(gzip.compress(content, mtime=0))
