from .checks import assert_conforms, check
from .fork.examination import fork_rules
from .report import Example, Report, RuleResult, Site

__all__ = ["Example", "Report", "RuleResult", "Site", "assert_conforms", "check", "fork_rules"]
