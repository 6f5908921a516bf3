"""The words that figures and changes are made of.

Each word has a kind, which is one character, so that a text has a *shape* that short patterns can match.
An underscore joins the words of a phrase. Beside the kinds named below, `K` is a state, `Z` a kind of event,
`q` a qualifier, `A` a unit of area and `y` any other function word.
"""

from functools import cache

from tidings.text.languages import stems, stop_words

# For each measure, the words that follow the number (d), that come before it (v), that may do either (b),
# and the nouns that name it (t, M).
MEASURE_WORDS = {
    "dead": {
        "d": """dead died die dies perish perished drowned drown slain lives lost_their_lives
            lose_their_lives shot_dead bodies muertos muertas muerto fallecidos murieron morts mort tués
            mortos morti tote toten todesopfer getötet ums_leben""",
        "v": """kill kills killing mueren claimed_the_lives_of claims_the_lives_of claiming_the_lives_of
            took_the_lives_of""",
        "b": "killed murdered",
        "t": "death_toll toll death_count deaths death fatalities fatality muertes décès vittime",
    },
    "injured": {
        "d": """suffered_injuries sustained_injuries treated_for_injuries with_injuries heridos heridas
            lesionados blessés feridos feriti verletzte verletzt""",
        "v": "injure injures injuring wounds wounding hurts",
        "b": "injured wounded hurt",
        "t": "injuries injury injury_toll",
    },
    "missing": {"d": "missing unaccounted desaparecidos desaparecidas disparus dispersi vermisste"},
    "evacuated": {
        "d": """flee fled fleeing flees evacuees from_their_homes from_homes leave_their_homes
            left_their_homes moved_to_safety under_evacuation under_mandatory_evacuation moved_to_shelters
            moved_to_relief_camps shifted_to_relief_camps evacuados evacuadas évacués evacuati evakuiert""",
        "v": "evacuates evacuation_of evacuations_of",
        "b": "evacuated evacuate evacuating",
    },
    "displaced": {
        "d": "homeless lost_their_homes desplazados déplacés desalojados desabrigados sfollati",
        "v": "displace displaces displacing",
        "b": "displaced",
    },
    "homes_destroyed": {
        "d": "reduced_to_ashes reduced_to_rubble destruidas détruites",
        "v": "destroy destroys destroying razes flattens burns burning claims loss_of",
        "b": """destroyed razed flattened levelled leveled burned burnt gutted consumed lost washed_away
            swept_away""",
    },
    "without_power": {
        "d": """without_power without_electricity lost_power lose_power no_power no_electricity
            lost_electricity in_the_dark sin_luz sin_electricidad sans_électricité ohne_strom""",
        "t": "outages power_outages",
        "v": "power_to electricity_to power_for",
    },
    "containment": {"d": "contained", "t": "containment"},
    "magnitude": {"M": "magnitude mag ml mb mw richter magnitud magnitudo grados stärke"},
}

# Kinds of event. One word may name several, since one may cause another.
HAZARDS = {
    "quake": """earthquake earthquakes quake quakes tremor temblor aftershock aftershocks tsunami sismo
        terremoto séisme erdbeben landslide landslides avalanche""",
    "storm": """storm storms hurricane typhoon cyclone tornado tornadoes tornados twister blizzard flood
        floods flooding floodwaters rain rains monsoon landslide landslides mudslide mudslides inundaciones
        inundación inondations crue hochwasser""",
    "fire": "fire fires wildfire wildfires bushfire bushfires blaze blazes inferno incendio incendie",
    "attack": """attack attacks shooting shootings gunman gunmen shooter massacre bomb bombs bombing
        bombings blast blasts explosion explosions stabbing opened_fire opens_fire gunfire attentat
        attentats""",
    "war": "war airstrike airstrikes air_strike drone shelling clashes fighting",
    "crash": "crash crashes collision derailment accident wreck shipwreck capsizes capsized",
    "disease": "outbreak virus flu cholera ebola epidemic pandemic disease malaria cancer",
    "eruption": "eruption volcano",
    "heat": "heatwave heat_wave drought famine",
}

# Qualifiers, and whether the truth lies above (+1), near (0) or below (-1) the number.
QUALIFIERS = (
    dict.fromkeys(["at least", "atleast", "more than", "over", "above", "upwards of", "al menos", ">"], 1)
    | dict.fromkeys(["au moins", "más de", "plus de", "mindestens", "almeno", "pelo menos"], 1)
    | dict.fromkeys(["about", "around", "some", "roughly", "approximately", "approx", "estimated", "~"], 0)
    | dict.fromkeys(["nearly", "almost", "close to"], 0)
    | dict.fromkeys(["up to", "as many as", "as high as", "fewer than", "less than", "<"], -1)
)

AREA_IN_HECTARES = {
    "acres": (0.40468564, "acres acre"),
    "hectares": (1.0, "hectares hectare ha hectáreas"),
    "square miles": (258.9988, "square_miles square_mile sq_miles sq_mi"),
    "square kilometres": (100.0, "square_kilometres square_kilometers square_km sq_km km2 km²"),
}

# For each kind of state: the words for the trouble, for its absence, and for its end.
STATES = {
    "open": (
        """closed close closes closing closure closures shut shuts shut_down blocked impassable suspended
        suspends halted halts grounded cancelled canceled out_of_service sealed_off cordoned_off cerrado
        cerrada fermé fermée gesperrt""",
        "open opens opened running operating operational passable abierto abierta ouvert ouverte geöffnet",
        """reopen reopens reopened re_open re_opens re_opened resume resumes resumed now_clear is_clear
        restarted restarts reopening back_open open_again running_again back_in_service restored
        cleared reabierto reabierta rouvert rouverte""",
    ),
    "order": (
        """order orders warning warnings advisory notice alert watch curfew lockdown ban state_of_emergency
        restrictions quarantine shelter_in_place evacuation evacuations evacuate""",
        "",
        """lifted lifts lift cancelled canceled cancels rescinded rescinds ended ends expired called_off
        withdrawn revoked no_longer_in_effect no_longer_in_place no_longer_in_force all_clear is_over
        downgraded scraps scrapped can_return allowed_to_return free_to_return""",
    ),
    "supply": (
        """is_out are_out went_out is_down are_down is_off outage outages blackout cut cut_off power_outages
        knocked_out offline without_power without_electricity lost_power no_power""",
        "online",
        "restored restores back_on back_up back_online is_back reconnected working_again",
    ),
    "found": ("missing unaccounted trapped stranded", "", "found rescued located freed accounted_for"),
    "custody": (
        "at_large on_the_loose on_the_run",
        "",
        "in_custody into_custody arrested captured caught apprehended detained",
    ),
    "safe": ("unsafe contaminated undrinkable do_not_drink", "safe", ""),
    "room": ("is_full are_full now_full at_capacity", "has_space has_room have_space have_room", ""),
    "control": (
        "out_of_control uncontained leaking",
        "",
        "under_control contained extinguished put_out being_held",
    ),
}

_NEGATIONS = """not no never cannot can't isn't aren't wasn't weren't hasn't haven't hadn't didn't doesn't
    don't isnt arent wasnt hasnt didnt doesnt dont no_longer nobody none pas nicht kein keine não non не"""
_FALSEHOODS = """false untrue hoax fake debunked deny denies denied denying unfounded baseless incorrect
    refute refutes refuted dismiss dismisses not_true no_truth no_evidence falso faux falsch"""
DENIALS = f"{_NEGATIONS} {_FALSEHOODS}"

_KINDS = {
    # people at large, some of them, homes, and what is counted but is not people
    "P": """people person persons ppl residents others individuals victims citizens villagers inhabitants
        civilians customers humans souls personas personnes pessoas persone menschen""",
    "G": """children child kids babies women woman men man girls boys students student teenagers teens
        teachers pupils officers officer cops policemen deputies firefighters firefighter firemen responders
        soldiers troops workers tourists foreigners nationals climbers passengers prisoners inmates patients
        seniors journalists militants rebels protesters attackers terrorists suspects suspect members
        families staff miners fishermen hikers migrants worshippers nurses doctors americans britons
        canadians australians indians""",
    "H": """homes home houses house properties structures buildings dwellings residences households
        viviendas casas maisons foyers""",
    "z": """animals cattle cows sheep horses pigs chickens birds dogs cats pets fish livestock koalas trees
        turtles dolphins goats phones batteries""",
    # units of time, distance and the like, which make a number no count of people
    "u": """seconds minutes minute mins min hours hour hrs hr days day weeks week months month years year
        yrs yr decades times miles mile km kilometres kilometers metres meters m cm mm feet ft inches mph
        kph""",
    "%": "% percent per_cent pct",
    "$": "$ £ € ₹ ¥",
    # what may stand between a number and its measure
    "x": """is are was were be been being has have had now still already also confirmed confirm confirms
        reported reportedly officially known said found remain remains remained left listed declared
        pronounced believed presumed thought currently so_far seriously critically badly slightly completely
        totally fully forced forces force forcing ordered told urged recorded got get all both just only
        since will_stay will_remain stay stays aboard on_board taken_to_hospital los el_número_de número_de
        la_cifra_de sont ont été han fueron kamen wurden""",
    # a figure moves, or is corrected
    "r": """surges surged rise rises rose risen rising climb climbs climbed climbing jump jumps jumped soars
        soared hit hits reach reaches reached reaching top tops topped pass passes passed surpasses
        surpassed exceeds exceeded crosses crossed nears approaches stand stands stood sits totals exceed
        near_to increase grow grows grew grown increases increased mounts raised raises up ups put puts
        bring brings bringing taking passing topping surpassing gone_up_to goes_up_to went_up_to now_number
        swells doubles updated past sobe sube asciende monte sale steigt""",
    "R": """revised revises revise lowered lowers reduced reduces downgraded downgrades upgraded corrected
        correction drops dropped falls fell fallen falling""",
    # forecast, hearsay, negation, falsehood, the past
    "f": """will would could should shall might if unless expected expect expects likely predicted forecast
        projected potential potentially going_to set_to due_to_be scheduled planned plans soon tomorrow
        won't pray praying hope hoping hopefully imagine wish risk threatens threatened threatening
        until""",
    "h": """may feared fear fears unconfirmed possibly possible maybe rumour rumor rumours rumors rumoured
        rumored hearing heard apparently allegedly earlier_said earlier_reported earlier_reports
        initially_said initially_reported initial_reports""",
    "!": _NEGATIONS,
    "F": _FALSEHOODS,
    "p": """last_year last_month last_century last_decade years_ago months_ago weeks_ago decades_ago
        year_ago years_since month_ago years_after months_after weeks_after month_after anniversary previous
        previously annually every_year each_year per_year a_year every_day a_day on_average on_this_day
        recovering_from last_summer last_winter last_spring earlier_this_year so_far_this_year
        since_january""",
    # a part, an addition, the whole; then prepositions, conjunctions and articles
    "s": "including includes include incl included among of_them of_whom of_which",
    "+": "more another additional further new separate",
    "T": "total overall nationwide countrywide statewide altogether in_all across",
    "i": "in at near off outside on en à",
    "o": "of",
    "2": "to para",
    "<": "from",
    "&": "and & or y et",
    ";": "but while whereas however although though",
    "c": "due_to because after following amid as when where which that who since_the caused_by thanks_to",
    "a": "the a an this its their his her our",
    # a part of the event's area
    "l": """village district ward town township county suburb neighbourhood neighborhood hamlet camp
        municipality barangay borough parish alone""",
    # what a number after it names, and does not count
    "#": """route rte highway hwy road rd street st avenue ave interstate motorway line ward zone district
        sector platform runway gate terminal exit junction block room floor level category cat
        signal number stage
        phase flight bus channel pier unit station region area km_marker age aged ages chapter part day week
        grade calle ruta carretera línea zona rue ligne linie straße strasse bezirk rua linha linea улица
        улице трасса маршрут район""",
    # months
    "m": """january february march april june july august september october november december jan feb apr
        jun jul aug sep sept oct nov dec enero febrero marzo abril mayo junio julio janvier février mars
        avril mai juin""",
    # who says so, and news outlets
    "S": """say says saying according officials official authorities police government report reports
        sources source announce announces announced told_reporters per via ministry agency spokesman
        spokeswoman spokesperson fema un usgs red_cross coroner council minister sheriff mayor governor
        selon según""",
    "O": """news times post reuters ap afp bbc cnn abc cbs nbc fox cbc npr guardian herald tribune journal
        daily telegraph yahoo youtube xinhua gazette chronicle""",
    # words that add no fact
    "e": """breaking breakingnews update updates latest video photos photo watch_live live read rt mt icymi
        urgent please pls omg wow sad sadly tragic tragically terrible horrible awful horrific deadly
        devastating powerful strong massive major huge big severe violent super tropical flash mass today
        tonight yesterday morning afternoon evening leave leaves leaving strikes struck strike rocks rocked
        jolts shakes shook slams batters claimed number_of reminder fyi bilan details info story preliminary
        provisional initial final current overnight fatal worst heavy historic record freak killer rare
        sudden fierce giant monster serious multiple numerous mandatory caused really very yet effect
        in_effect in_place in_force issued issues imposed further_notice until_further_notice again currently
        heads_up continues continue note""",
}

ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

# The last word of a place's name, which many other places share.
PLACE_ENDINGS = frozenset(
    """ridge creek park canyon valley river lake mountain hill hills island islands bay beach coast city
    province state springs falls forest gulch peak school bridge airport hospital complex""".split()  # noqa: SIM905
)

# Words that make the same statement. Those of one measure or one state do so as well.
_SYNONYMS = """earthquake quake temblor tremor; fire wildfire bushfire blaze; flood flooding floodwaters;
    explosion blast; shooter gunman suspect attacker; highway hwy; road rd; street st; avenue ave; home
    house residence dwelling; power electricity; m metres meters; km kilometres kilometers; ft feet; car
    vehicle traffic; child children kids; need require; burst breach breached; collapse collapsed caved;
    begin began start; help assist aid; shelter refuge; large big; evacuated evac; drink drinking
    drinkable"""


@cache
def entries() -> dict[str, tuple[str, str]]:
    """Each known word or phrase, with its kind and its meaning: a measure, a unit or nothing."""
    table = dict.fromkeys(stop_words("en"), ("y", ""))
    table |= {word: ("K", "") for columns in STATES.values() for word in " ".join(columns).split()}
    table |= {word: (kind, "") for kind, words in _KINDS.items() for word in words.split()}
    table |= dict.fromkeys(WEEKDAYS, ("e", ""))
    table |= {word: ("Z", "") for words in HAZARDS.values() for word in words.split()}
    table |= dict.fromkeys(QUALIFIERS, ("q", ""))
    table |= {word: ("A", unit) for unit, (_, words) in AREA_IN_HECTARES.items() for word in words.split()}
    for measure, kinds in MEASURE_WORDS.items():
        table |= {word: (kind, measure) for kind, words in kinds.items() for word in words.split()}
    return {word.replace("_", " "): entry for word, entry in table.items()}


@cache
def synonyms() -> dict[str, str]:
    """For the stem of each synonym, the first word of its row."""
    rows = map(str.split, _SYNONYMS.split(";"))
    return {stem: row[0] for row in rows for stem in stems(row, "en")}


@cache
def hazards_of(word: str) -> frozenset[str]:
    """The kinds of event that a word of kind Z may name."""
    return frozenset(kind for kind, words in HAZARDS.items() if word.replace(" ", "_") in words.split())
