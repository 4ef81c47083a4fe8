"""Verdicts on scores and replays, with their reasons."""

from exact2048.forensics.audits.auditing import audit, audit_bytes, audit_record
from exact2048.forensics.audits.file_comparison import compare_files
from exact2048.forensics.audits.results import Audit, Summary
from exact2048.forensics.fairness.evidence import FairnessTest
from exact2048.forensics.scores.claims import Judgement, judge_claim
from exact2048.forensics.scores.comparison import Comparison, compare_scores
from exact2048.forensics.verdict import DEFAULT_ALPHA, Verdict
from exact2048.records.playback import frames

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
