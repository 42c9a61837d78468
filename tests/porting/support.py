from grammar.decoding import make_source
from smaflow.porting.checking import check_source
from smaflow.porting.estate import check_paths
from smaflow.porting.surroundings import Surroundings


def check(text):
    return check_source(make_source("<text>", text))


def in_workflow(body):
    """The body's first line is line 1."""
    return check(f"workflow W {{ {body}\n}}")


def write(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())


def check_files(folder, files):
    """The reports, by file name without its ending."""
    write(folder, files)
    reports = check_paths([str(folder)], Surroundings())
    return {report.path.removeprefix(f"{folder}/").removesuffix(".ps1"): report for report in reports}


def unmet(report):
    return [(need.kind, need.name, need.status) for need in report.needs if need.status != "present"]
