"""Does another 2048 follow the original's rule? Checking it runs its code."""

from exact2048.conformance.checks import assert_conforms, check
from exact2048.conformance.report import Example, Report, RuleResult, Site

__all__ = ["Example", "Report", "RuleResult", "Site", "assert_conforms", "check"]
