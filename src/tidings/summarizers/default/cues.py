"""Words that say what a line is about. These lists are model-written, and name no event or place."""

import polars as pl


def _any(words: str) -> str:
    """Match any of these beginnings of words, in lower-cased text. `_` is a space and `~` the word's end."""
    return rf"(?-u:\b)(?:{'|'.join(words.split())})".replace("_", " ").replace("~", r"(?-u:\b)")


WHAT_HAPPENED, WARNINGS = "what happened", "warnings and requests"
SECTIONS = (WHAT_HAPPENED, "casualties", "damage", WARNINGS, "response")

_HAZARDS = """flood earthquake quake~ tremor aftershock tsunami wildfire bushfire fires?~ blaze
    hurricane typhoon cyclone tornado storm blizzard heatwave drought landslide mudslide avalanche erupt
    volcan shooting shooter gunm[ae]n shots?_fired bomb(?:s?~|ing|er|ed|ard) explosion blast~ terror
    airstrike shelling missile hostage stabbing crash derail capsiz outbreak spill~ leak~ disaster emergency
    magnitude landfall sinking drowning collaps attack knife gives?_way given_way breach burst smoke toxic
    overflow ablaze flames injur"""
# A cue counts for its section, and the section with the most weight takes the line.
_CUES = {
    WHAT_HAPPENED: (
        0.6,
        """strikes?~ struck hits?~ magnitude epicent landfall opened_fire broke_out erupt
        out_of_control rising burst explosions?~ spread winds?~ hectares acres~""",
    ),
    "casualties": (
        1.6,
        """dead~ deaths?~ die[sd]~ killed kills~ killing_(?:at_least|[0-9]) fatalit toll~ casualt injur
        wounded hurt~ missing~ bod(?:y|ies)~ drown hospitali[sz]ed critical_condition lives_lost
        unaccounted""",
    ),
    "damage": (
        1.0,
        """damag destroy destruction collaps flatten washed_(?:away|out) submerged inundated
        under_?water~ outage without_(?:power|electricity|water) power_(?:cut|lines|is_out) blackout
        cut_off closed closure shut~ reopen blocked impassable cancell?ed suspended homeless displaced
        rubble wreck burn(?:ed|t)_down cracks?~""",
    ),
    WARNINGS: (
        1.1,
        """warn alert~ advis urge[sd]?~ evacuat(?:ion_(?:order|notice|alert)|e~) mandatory must_leave
        leave_now avoid~ do_not~ stay_(?:away|inside|indoors|out|off) take_(?:shelter|cover)
        higher_ground boil~ unsafe not_safe curfew lockdown please pls~ need(?:s|ed)?~ urgent appeal
        donate~ prepare~ sos~ signal_(?:no|#)""",
    ),
    "response": (
        0.8,
        """rescue[drs] rescue_(?:team|work|op|effort) relief aid~ shelters?~ evacuees evacuated
        (?:reception|evacuation)_cent deploy crews?~ firefighters troops soldiers military volunteers
        red_cross donat(?:ed|ion) pledg fund state_of_(?:emergency|calamity|disaster) declare arrest
        custody charged investigat restor clean_?up distribut deliver recovery assist""",
    ),
}
_STUCK = _any(
    """trapped stranded marooned buried_(?:under|alive|in~) pinned stuck_(?:on|in|under|at|inside|upstairs)
    can(?:no|')t_get_out under_(?:the_)?(?:rubble|debris) on_(?:the|our|their|my|a)_roof not_breathing
    sinking drowning swept_away water_(?:is_)?(?:still_)?(?:coming_(?:in|up)|rising|up_to) on_oxygen bleeding
    can(?:no|')t_(?:leave|move|breathe|swim|walk) no_way_out unconscious
    atrapad coinc[ée] pi[ée]g[ée] soterrad ilhad eingeschlossen intrappolat"""
)
_PLEA = _any(
    """sos~ mayday please_(?:help|send|rescue|come|hurry|call) pl[sz]_(?:help|send|rescue)
    help_(?:us|me|them|needed|please) help! send_(?:an?_)?(?:help|boat|rescue|ambulance|someone) we_need
    urgent needs?_(?:an?_|to_be_|urgent_|immediate_)?(?:help|boat|rescu|ambulance|evacuat|assistance)
    help[,:] (?:any|some)(?:one|body)_(?:help|get|reach|come|with_a_boat|near)
    ayuda~ auxilio socorro secours aidez hilfe aiuto"""
)
_ASKS_FOR_RESCUE = _any(
    r"""needs?_(?:an?_|to_be_|urgent_|immediate_)?(?:rescued?~|rescuing|ambulance)
    rescue_(?:needed|us|me)~ send_(?:an?_)?(?:boat|ambulance|rescue)
    (?:we|i)(?:_are|'re|_am|'m)_(?:still_)?(?:trapped|stranded)"""
)
# The cry itself, in other scripts.
_CRY = "救命|被困.*救|助けて|살려 ?주|النجدة|أنقذونا|спасите|помогите|допоможіть|बचाओ"
_ADVICE = _any("if_(?:you|u|any) those_who who_needs?~")  # on how to call for rescue
_ANIMALS = _any("dogs?~ cats?~ pets?~ pupp kitten animal horses?~ cattle cows?~ sheep livestock")
_PEOPLE = _any(
    """people person famil resident neighbou?r student patient m[ae]n~ wom[ae]n lady mum~ mom~ mother dad~
    father parent sister brother wife husband son~ daughter friend child kids?~ bab(?:y|ies) grand elderly
    (?:we|i)(?:_are|'re|_am|'m)_(?:still_)?(?:trapped|stranded|stuck)"""
)
_FRAIL = _any(
    """child kids?~ bab(?:y|ies) infant grand elderly (?:years?|yrs?)[_-]old pregnant wheelchair disabled
    injured bleeding unconscious breathing oxygen insulin"""
)
_ADDRESS = _any(
    """(?:street|st|road|rd|avenue|ave|lane|close|drive|row|block|floor|building|school|village)~
    (?:at|address:?)_[0-9]"""
)


def _lower(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.replace_all("’", "'", literal=True)


def calls_for_rescue(text: pl.Expr) -> pl.Expr:
    """Someone cannot get out, and help is asked for."""
    has = pl.element().str.contains
    asks = (has(_STUCK) & has(_PLEA)) | has(_ASKS_FOR_RESCUE) | has(_CRY)
    is_call = asks & ~has(_ADVICE) & ~(has(_ANIMALS) & ~has(_PEOPLE))
    # Few texts hold a cue, and the others' lists are empty, so they are read only once.
    cued = _lower(text).str.extract_all(f"(?s)^.*(?:{_STUCK}|{_ASKS_FOR_RESCUE}|{_CRY}).*")
    return cued.list.eval(is_call).list.any()


def rescue_detail(text: pl.Expr) -> pl.Expr:
    """How much of what a rescuer needs a call gives: that someone is stuck, who, how frail, and where."""
    return pl.sum_horizontal(map(_lower(text).str.contains, (_STUCK, _PLEA, _PEOPLE, _FRAIL, _ADDRESS)))


def tells_of_emergency(text: pl.Expr) -> pl.Expr:
    return _lower(text).str.contains(_any(f"{_HAZARDS} {_CUES['casualties'][1]} evacuat rescue trapped"))


def section(text: pl.Expr) -> pl.Expr:
    """The section of an English line about an emergency."""
    weights = [
        _lower(text).str.count_matches(_any(words)).sqrt() * weight for weight, words in _CUES.values()
    ]
    likeliest = pl.concat_list(weights).list.arg_max().replace_strict(dict(enumerate(_CUES)))
    return pl.when(calls_for_rescue(text)).then(pl.lit(WARNINGS)).otherwise(likeliest)
