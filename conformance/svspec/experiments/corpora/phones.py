"""The sounds of the generated speech: round values typical of an adult male speaking English."""

from typing import NamedTuple


class Phone(NamedTuple):
    """The target of one sound. Frequencies are in Hz, and amplitudes are relative to a vowel's."""

    f1: float
    f2: float
    f3: float
    seconds: float
    voicing: float = 1.0
    #: How far the nose is coupled to the mouth, from 0 to 1.
    nasality: float = 0.0
    friction: float = 0.0
    #: The resonance of the cavity in front of the constriction.
    friction_centre: float = 2500.0


VOWELS = {
    "heed": Phone(280, 2250, 2950, 0.11),
    "hid": Phone(400, 1950, 2550, 0.08),
    "hayed": Phone(470, 2050, 2650, 0.13),
    "head": Phone(540, 1800, 2480, 0.09),
    "had": Phone(660, 1700, 2420, 0.14),
    "hod": Phone(730, 1120, 2450, 0.13),
    "hawed": Phone(580, 880, 2420, 0.13),
    "hoed": Phone(480, 920, 2400, 0.13),
    "hood": Phone(440, 1050, 2280, 0.08),
    "who'd": Phone(310, 920, 2250, 0.11),
    "hud": Phone(630, 1200, 2400, 0.09),
    "heard": Phone(480, 1350, 1700, 0.12),
    "schwa": Phone(500, 1500, 2500, 0.06),
}
CONSONANTS = {
    "l": Phone(350, 1050, 2800, 0.06, voicing=0.6),
    "r": Phone(330, 1080, 1450, 0.06, voicing=0.6),
    "w": Phone(300, 650, 2200, 0.06, voicing=0.6),
    "y": Phone(260, 2100, 3000, 0.06, voicing=0.6),
    "m": Phone(270, 1100, 2200, 0.07, voicing=0.5, nasality=1),
    "n": Phone(270, 1500, 2550, 0.06, voicing=0.5, nasality=1),
    "ng": Phone(270, 2000, 2700, 0.07, voicing=0.5, nasality=1),
    "s": Phone(320, 1450, 2600, 0.11, voicing=0, friction=0.12, friction_centre=3700),
    "z": Phone(250, 1450, 2600, 0.08, voicing=0.25, friction=0.08, friction_centre=3700),
    "sh": Phone(300, 1850, 2700, 0.11, voicing=0, friction=0.25, friction_centre=2600),
    "f": Phone(340, 1100, 2100, 0.10, voicing=0, friction=0.04, friction_centre=1800),
    "v": Phone(230, 1100, 2100, 0.06, voicing=0.3, friction=0.03, friction_centre=1800),
    "p": Phone(350, 1000, 2150, 0.03, voicing=0, friction=0.10, friction_centre=900),
    "t": Phone(350, 1650, 2600, 0.04, voicing=0, friction=0.15, friction_centre=3400),
    "k": Phone(300, 1950, 2500, 0.04, voicing=0, friction=0.15, friction_centre=1900),
    "b": Phone(220, 1000, 2150, 0.02, voicing=0.3, friction=0.05, friction_centre=900),
    "d": Phone(220, 1650, 2600, 0.02, voicing=0.3, friction=0.08, friction_centre=3400),
    "g": Phone(220, 1950, 2500, 0.02, voicing=0.3, friction=0.08, friction_centre=1900),
}
#: These are bursts, and a closure comes before each.
STOPS = frozenset("ptkbdg")
PHONES = {
    **VOWELS,
    **CONSONANTS,
    "closure": Phone(250, 1500, 2500, 0.05, voicing=0),
    "pause": Phone(500, 1500, 2500, 0.12, voicing=0),
}
