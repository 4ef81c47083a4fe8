from .audits.file_comparison import compare_files, frames
from .audits.results import Audit
from .audits.runs import audit, audit_bytes, audit_record
from .audits.summary import Summary
from .fairness.evidence import FairnessTest
from .scores.claims import Judgement, judge_claim
from .scores.comparison import Comparison, compare_scores
from .verdict import DEFAULT_ALPHA, Verdict

__all__ = [
    "DEFAULT_ALPHA",
    "Audit",
    "Comparison",
    "FairnessTest",
    "Judgement",
    "Summary",
    "Verdict",
    "audit",
    "audit_bytes",
    "audit_record",
    "compare_files",
    "compare_scores",
    "frames",
    "judge_claim",
]
