from exact2048.cli.options import BOARDS_MAY_START_WITH_A_DASH, Alpha, Strict, refuse_given, refuse_options

__all__ = ["BOARDS_MAY_START_WITH_A_DASH", "Alpha", "Strict", "refuse_given", "refuse_options"]
