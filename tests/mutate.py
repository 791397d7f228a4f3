"""Mutation testing with mutmut, one module of the library or the live protocol at a time.

    python -m tests.mutate game.state live.peer    test their mutants, and list the survivors

It works in a copy, so it changes no source file. There this module is a pytest plugin too.
"""

import ast
import json
import os
import resource
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
COPY = ROOT / ".mutation_cache"

GAME, VERIFY = "tests/events/game", "tests/events/verify"
# A survivor runs every test that reaches it, so a mutant meets only the quick tests of its own part.
TESTS_OF = {
    "live": [
        f"tests/cli/live/test_{name}.py" for name in ("protocol", "guards", "resigning", "seating", "link")
    ],
    "game": [GAME, f"{VERIFY}/test_referee.py", f"{VERIFY}/test_audit.py"],
    "verify": [VERIFY, "tests/events/test_seals.py", "tests/cli/disputes"],
}
OF_THE_FORMAT = ["tests/events"]  # for `line`, `log` and the library's other modules
SLOW = [
    *("cut_at_any_byte", "cut_anywhere", "second_verifier", "test_schema", "test_properties", "7776"),
    *("last round-Bo", "first round-Bo", "around_a_resignation_changes_nothing[3"),
    *("through_a_pipe", "small_stack"),  # these start a process, which would run the code as it was
]
CPU_SECONDS, MEMORY_BYTES = 15, 2**31  # for one mutant

CONFIG = {
    "source_paths": ["knobeln_events", "knobeln_cli"],
    "also_copy": ["replays", "events", "docs"],
    "pytest_add_cli_args": [
        *("-p", "tests.mutate", "-p", "no:xdist", "-p", "no:cacheprovider", "-p", "no:hypothesispytest"),
        *("--snapshot-warn-unused", "--tb=no"),
    ],
    "disable_mutation_types": ["string.lower", "string.upper", "string.wrap"],  # mostly wording
    "timeout_constant": 600,  # a busy machine must not pass for an endless loop
    "track_dependencies": False,
    "use_git_change_detection": False,
}


def make_copy(module):
    """mutmut names a module after its path, so the library moves up from `events/`."""
    shutil.rmtree(COPY, ignore_errors=True)
    folders = {name: name for name in ("knobeln_cli", "tests", "replays", "docs")}
    for source, target in (folders | {"events/knobeln_events": "knobeln_events"}).items():
        shutil.copytree(ROOT / source, COPY / target, ignore=shutil.ignore_patterns("__pycache__"))
    (COPY / "events").mkdir()
    shutil.copy(ROOT / "events" / "schema.json", COPY / "events")
    part = module.partition(".")[0]
    file = f"{'knobeln_cli' if part == 'live' else 'knobeln_events'}/{module.replace('.', '/')}.py"
    (COPY / file).write_text(undecorated((COPY / file).read_text("utf-8")), "utf-8")
    tests = TESTS_OF.get(part, OF_THE_FORMAT)
    config = CONFIG | {"only_mutate": [file], "pytest_add_cli_args_test_selection": tests}
    settings = [f"{name} = {json.dumps(value)}" for name, value in config.items()]
    (COPY / "pyproject.toml").write_text("\n".join(["[tool.pytest.ini_options]", "[tool.mutmut]", *settings]))


def undecorated(source):
    """mutmut skips decorated functions, so `@property def f` becomes `def f` and `f = property(f)`."""
    lines = source.split("\n")
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    for node in sorted(functions, key=lambda node: -node.lineno):
        decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
        if len(decorators) == 1 and decorators[0].startswith(("property", "cache", "lru_cache", "contextm")):
            lines.insert(
                node.end_lineno, f"{' ' * node.col_offset}{node.name} = {decorators[0]}({node.name})"
            )
            del lines[node.decorator_list[0].lineno - 1]
    return "\n".join(lines)


def pytest_configure(config):
    mutant = os.environ.get("MUTANT_UNDER_TEST", "")
    if "__mutmut_" in mutant:
        # A mutant may loop, grow or write for ever.
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS + 1))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**27, 2**27))
        clear_caches()


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if not any(name in item.nodeid for name in SLOW)]


def pytest_runtest_setup():
    if os.environ.get("MUTANT_UNDER_TEST") == "stats":  # mutmut notes which tests reach which function
        clear_caches()


def clear_caches():
    """An answer that is cached from an earlier test would hide the function that gave it."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("knobeln_events", "tests.")):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()
                elif type(value).__name__ == "Rules":
                    vars(value).clear()


def report(module):
    from mutmut.mutation.diff_apply import get_diff_for_mutant
    from mutmut.stats import status_by_exit_code

    counts = Counter()
    for results in sorted(Path("mutants").rglob("*.py.meta")):
        source = results.relative_to("mutants").with_suffix("")
        for mutant, code in json.loads(results.read_bytes())["exit_code_by_key"].items():
            status = status_by_exit_code[code]
            if status == "not checked":
                continue
            counts[status] += 1
            if status not in ("killed", "timeout"):
                diff = get_diff_for_mutant(mutant, path=source).splitlines()[2:]
                print(f"{mutant}: {status}", *(line for line in diff if line[0] in "+-"), sep="\n")
    print(
        f"{module}, {counts.total()} mutants:",
        ", ".join(f"{count} {name}" for name, count in counts.most_common()),
    )


if __name__ == "__main__":
    for module in sys.argv[1:]:
        os.chdir(ROOT)
        make_copy(module)
        os.chdir(COPY)
        run = [sys.executable, "-m", "mutmut", "run", "--max-children=1"]
        if (done := subprocess.run(run, stdout=subprocess.PIPE, text=True)).returncode:
            sys.exit(done.stdout[-3000:])
        report(module)
