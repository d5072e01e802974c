"""The English words that any field uses alike: those that say nothing, those that mean the same, and opposites."""

from jarvis_core.text.analyser import terms


def _stems(words: str) -> frozenset[str]:
    return frozenset(terms(words))


FUNCTION_TERMS = _stems(
    "i we our us you he she his her them those itself themselves one ones some any all each both other others another "
    "also only just even still already very far quite rather well so thus hence therefore however although though "
    "while whereas because since whether whose whom here now being having may might could would should must shall "
    "over under among amongst between within across through throughout during per via upon onto up out off around "
    "approximately roughly nearly almost mere merely respectively et al e g eg ie vs versus overall indeed yes "
    "t ve re ll went got get put come came take took make made turn turned"
)
"""The words that the keyword index keeps, and that say nothing of a claim's subject."""
REPORTING_TERMS = _stems(
    "study paper article author work research researcher report find found finding show shown showed say said state "
    "write wrote note conclude observe demonstrate suggest indicate describe according previous recent result source "
    "passage see saw seen answer value number figure table page library summary key main follow"
)
"""The words by which a writer reports a paper. The paper need not have them."""
PEOPLE = _stems(
    "people person patient participant subject individual respondent volunteer adult child children women woman men "
    "mother infant student user case recipient worker n"
)
UP = _stems(
    "increase rise rose risen raise higher greater larger bigger longer more grow grew gain add boost elevate enhance "
    "upregulate promote accelerate speed faster"
)
DOWN = _stems(
    "decrease fall fell fallen lower smaller shorter less fewer reduce reduction decline drop shrink shrank loss lose "
    "lost cut diminish downregulate inhibit suppress slow slower slowly"
)
NEGATIONS = _stems("no not never neither nor none without cannot t fail unable lack absence")
SYNONYMS = [
    PEOPLE,
    UP,
    DOWN,
    *map(
        _stems,
        (
            "mean average typical median",
            "risk chance probability likelihood odds rate",
            "enrol enroll recruit include randomise randomize",
            "associate association link relate relationship correlate correlation",
            "correlation correlate r rho",
            "test evaluate assess examine analyse analyze analysis investigate",
            "reach achieve attain obtain score yield",
            "best strongest highest top",
            "largest biggest maximum",
            "method approach technique tool",
            "die died death mortality dead",
            "age aged old",
            "year annual yearly",
            "day daily",
            "week wk weekly",
            "women woman female",
            "men man male",
            "child children paediatric pediatric",
            "mouse mice murine",
            "centre center site clinic hospital",
            "change alter differ",
            "give gave given administer receive",
            "identify detect discover",
            "improve better benefit",
        ),
    ),
]
OPPOSITES = [
    (UP, DOWN),
    *(
        (_stems(first), _stems(second))
        for first, second in (
            ("better improve improvement outperform superior best", "worse worsen impair inferior worst"),
            ("positive", "negative"),
            ("before", "after"),
            ("high highest most", "low lowest least"),
            ("confirm accept support", "reject refute contradict"),
            ("warm hot warming", "cold cool cooling"),
            ("women woman female girl", "men man male boy"),
            ("older old", "younger young"),
            ("early earlier", "late later"),
            ("present presence", "absent absence"),
            ("common often frequent always", "rare rarely seldom"),
            ("safe harmless", "harmful dangerous"),
            ("cause induce", "prevent"),
            ("quickly rapidly fast", "slowly slow"),
            ("similar same", "different"),
            ("maximum", "minimum"),
        )
    ),
]
