"""A core of AArch64 against one of x86-64 with the same heap."""

from typing import Iterator

from measure import Command, milliseconds_in_turns, output, peak_anonymous_bytes
from results import MB, Row, figure, target
from workload import CORPUS, JCOREADDR, Core, Workload

# Both JDKs are then Debian's, with their own C library and no debug files.
RELEASE = "26"
ROUNDS = 15
LIMIT = 1.2


def commands(core: Core) -> dict[str, Command]:
    return {"--report": core.report_command,
            "histo --live": [JCOREADDR, "histo", "--live", core.path],
            "threads": [JCOREADDR, "threads", core.path]}


def run(workload: Workload) -> Iterator[Row]:
    output([CORPUS / "jdks", "install", RELEASE])
    count = workload.large_count
    x86 = commands(workload.core(count, "amd64", ["--jdk", RELEASE]))
    arm = commands(workload.core(count, "aarch64", ["--jdk", RELEASE, "--arm", "4k"]))
    for name in x86:
        x86_time, arm_time = milliseconds_in_turns([x86[name], arm[name]], ROUNDS)
        x86_memory, arm_memory = (peak_anonymous_bytes(each[name]) / MB for each in (x86, arm))
        yield figure(f"{name} on x86-64", x86_time, "ms")
        yield target("on AArch64", 100 * arm_time / x86_time, "<=", 100 * LIMIT, "%")
        yield figure("its peak anonymous memory on x86-64", x86_memory, "MB")
        yield target("on AArch64", 100 * arm_memory / x86_memory, "<=", 100 * LIMIT, "%")
