"""What is masked and what stays. Every person, number and address here is invented."""

import re
import time

import phonenumbers
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tidings.privacy.mask import Masker, Passage

seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)


def masked(text, **known):
    return Masker([Passage(text, **known)]).text(text)


def check(example, **known):
    """In an example, {kind:words} is a detail."""
    text = re.sub(r"\{[\w-]+:(.*?)\}", r"\1", example)
    assert masked(text, **known) == re.sub(r"\{([\w-]+):.*?\}", r"[\1]", example)


@pytest.mark.parametrize("is_call", [False, True])
@pytest.mark.parametrize(
    "example",
    [
        "{name:Marta Quill}, 81, is trapped at {number:14} Heron Close, Apt {number:3}, Port Ansel",
        "SOS family of 5 trapped in flat {number:8}, Quay House. Call {phone:555 0177}",
        "Update: {name:Marta Quill} has been rescued from {number:14} Heron Close and is safe",
        "{name:Sarah Hill}, 34, is missing since the flood",
        "Please help my aunt {name:Ann Park}, the door code is {code:4471#}, key safe {code:0912}",
        "pls help 3 kids at {number:17} kiln st, ring {phone:(020) 7946 0018}",
        "SOS we are at {location:51.50135, -0.14189} {location:https://maps.app.goo.gl/a1B2}",
        "Send help, {location:///filled.count.soap}, write to {e-mail:ann.p@mail.example}",
        "Send help, {chat:wa.me/15550100142} or {phone:555-010-0142}",
        "Please help {name:@annpark} @HarlanSheriff, or call the police on 555 0100",
        "Trapped at {number:9} Mill Road and the hotline is busy. Ring {phone:555 0101}",
        "Please help, we need relief goods for 20 people. Contact {name:Pemba} {phone:0917 555 0136}",
        "Ayuda por favor, mi hermana {name:Noelia Cardozo} está en calle Los Sauces {number:214}",
        "Last seen helping to sandbag: {name:Gareth Pym}, 47. Ring {phone:555-0188}",
        "Familie eingeschlossen, Uferweg {number:23}, Tel {phone:0555 01277}",
        "Помогите, ул. Речная {number:5}, кв. {number:12}, тел {phone:+7 912 555-01-42}",
        "my mum {name:rosa delgado} is trapped",
        "looking for {name:tyrone mabbott}, he was on nights",
        "PLEASE HELP {name:DARA OYELARAN} 82 TRAPPED AT {number:55} BRIAR LN",
        "SOS im {name:jess kowalczyk}, {number:22} n kimball",
        "Family trapped at {location:https://maps.example/?q=14.6312,121.0967}",
        "my dad {name:john smith} isnt picking up",
        "أنقذونا، أمي {name:فاطمة الزهراني} محاصرة في البيت",
        "बचाओ, मेरे पिता {name:रमेश यादव} पर मलबा गिरा",
        "помогите, моя мама {name:ольга синицына} застряла",
        "救命！我妈妈{name:王秀英}被困在家里",
        "{name:田中健一}さんを探しています",
        "SOS {phone:18885550142}, {phone:0808 555 0142}",
        "Trapped near the police station, call {phone:555 0101}",
        "救命 中山路{number:14}号 {number:302}室 电话{phone:13855501420}",
    ],
)
def test_a_call_is_masked_whether_or_not_it_is_known_to_be_one(example, is_call):
    check(example, is_call=is_call)


@pytest.mark.parametrize(
    "example",
    [
        "Water at my chin. {number:1502} Ibis",
        "Mr and Mrs {name:Abara} in {number:10C} have an empty fridge",
        "{name:Teo} and {name:Carla Bensimon} turned up at a motel",
        "Help us. {number:8} Wharf Cottages",
        "{name:Otto} is found, and a neighbour checked on {name:Doris}",
        "Voces bajo el edificio en Almirante Roa {number:55}",
        "anyone know where {name:tasha mcbride} is",
        "60 people on the roof at Linden House, Route 9, since 14:30. 911 is busy",
        "The toll is at 59. 30 Scots stranded, 12 Danes are safe, 1 200 000 without power",
    ],
)
def test_a_known_call_needs_fewer_clues(example):
    check(example, is_call=True)


@pytest.mark.parametrize(
    "example",
    [
        "I have a boat, text {phone:555-0139} if you need getting out",
        "Police found a body at {number:22} Kiln Road",
        "Neighbours are organising at {chat:https://chat.whatsapp.com/Ab12Cd}, or Telegram: {chat:@annpark}",
        "Photos to {e-mail:ann [at] mail [dot] example}",
        "Shelter open at 12 Mill Road. Call 555-0100 or write to info@shelter.example",
        "Drop off donations at 40 Harbour Drive, Suite 2",
        "Highfield School at 1 Ridge Road takes pets",
        "If you need rescue, call 911 or 555 0100. Do not post your address",
        "Averley Water Department: (02) 844-3146, (02) 819-3270",
        "Counselling on 1-800-555-0199",
        "2 dead on Main Street; Highway 12 and Route 9 Bridge Road are shut, as is the 100 block of Kiln St",
        "1,200,000 people, or 1 200 000, lost power on 2025-03-14 06:05 (14.03.2025)",
        "500-1000 homes need $2500000",
        "Magnitude 7.8 quake at 28.2305, 84.7314",
        "Governor Roy Baxter said 200 people have been rescued and 14 are missing",
        "Dan Ferris was found guilty. Port Ansel is home to 4,000",
        "So far 30 Britons have been found safe, and Averley is more in need of help than ever",
        "Minister Dan Ferris said that 40 villages still need rescue",
        "Unit 3 of the reactor is safe",
        "Please help the victims of Storm Odile: donate to the Red Cross on 555 0100",
    ],
)
def test_other_text_loses_only_what_is_private(example):
    check(example)


@pytest.mark.parametrize(
    "example",
    [
        "Need tarpaulins and rice in Sindhal and Ramtar, 300 families sleeping outside",
        "we need help in lower wexcombe, my mum is upstairs",
        "Mayor Lucia Ferrante, please send pumps. Red Cross, we need help",
        "A boy is missing. If you see him call the police non-emergency line on 555-0100",
        "Trapped? Text the Coast Guard at 555-0199",
        "I'm stuck and I've rung everyone",
        "Aiuto, l'acqua sale a Castelbruno",
        "Zwei Tourengeher unter der Lawine, wir brauchen Hilfe",
        "أنقذونا، القرية محاصرة بالمياه",
        "救命，村里停水停电三天了",
    ],
)
def test_a_call_keeps_its_places_officials_and_helplines(example):
    check(example, is_call=True)


def test_a_village_stays_though_its_caller_is_named_for_it():
    check("Pellam here. Two people need insulin by tonight", author="pellam_joss", is_call=True)


def test_a_chinese_name_from_a_call_is_masked_in_other_texts():
    later = "王秀英已经到医院了"
    assert Masker([Passage("救命！我妈妈王秀英被困"), Passage(later)]).text(later) == "[name]已经到医院了"


def test_text_without_a_cue_does_not_load_the_lexicon(monkeypatch):
    monkeypatch.setattr("tidings.facts.reader.shipped", None)
    check("Governor Roy Baxter shut Highway 12 on Monday")


def test_help_on_offer_keeps_its_address_unless_it_is_a_call():
    check("Soup at 12 Mill Road, 555 0100", section="help and needs")
    check("Stuck at {number:12} Mill Road, {phone:555 0100}", section="help and needs")


def test_a_name_that_one_text_calls_for_is_masked_in_all():
    texts = "Please help my aunt Marta Quill", "MARTA QUILL on the radio #FindMartaQuill", "Marta is out!"
    mask = Masker([Passage(texts[0]), Passage(texts[1]), Passage(texts[2], is_call=True)])
    assert [mask.text(text) for text in texts[1:]] == ["[name] on the radio [name]", "[name] is out!"]
    assert mask.gives_away("https://posts.example/find-marta-quill")


def test_a_caller_who_is_named_for_the_town_does_not_mask_the_town():
    news = "Floods in Glen Averley"
    assert Masker([Passage("SOS", "Glen Averley"), Passage(news)]).text(news) == news


def test_authors():
    mask = Masker([Passage("SOS", "ann_p"), Passage("SOS!", "AverleyPolice"), Passage("Rain", "bo")])
    assert (
        Masker([Passage("Pellam is cut off", "CorrinRoads", True)]).author("CorrinRoads", True) != "[caller]"
    )
    authors = "@Ann_P", "AverleyPolice", "bo", "+44 7700 900123", "bo@mail.example"
    shown = [mask.author(author, is_linked=False) for author in authors]
    assert shown == ["[caller]", "AverleyPolice", "bo", "[phone]", "[e-mail]"]
    assert mask.author("bo@social.example", is_linked=True) == "bo@social.example"


@pytest.mark.parametrize("style", ["E164", "INTERNATIONAL", "NATIONAL"])
def test_the_example_mobile_number_of_every_country_is_masked(style):
    for region in sorted(phonenumbers.SUPPORTED_REGIONS):
        mobile = phonenumbers.example_number_for_type(region, phonenumbers.PhoneNumberType.MOBILE)
        number = mobile or phonenumbers.example_number(region)
        spelled = phonenumbers.format_number(number, getattr(phonenumbers.PhoneNumberFormat, style))
        if sum(map(str.isdigit, spelled)) >= 7:
            assert masked(f"SOS on the roof, {spelled}, hurry") == "SOS on the roof, [phone], hurry", spelled


@seeded
@given(
    st.integers(1, 99999),
    st.sampled_from(["Heron Close", "mill rd", "N. Kiln Ave", "5th Street", "rue Haute"]),
    st.from_regex(r"555[ .-]0[0-9]{3}", fullmatch=True),
    st.permutations(range(3)),
)
def test_no_digit_of_a_call_is_left_in_any_order(house, street, phone, order):
    parts = "SOS trapped", f"{house} {street}", phone
    assert not re.search(r"\d(?!th)", masked(", ".join(parts[at] for at in order)))


@seeded
@given(
    st.integers(0, 10**9),
    st.sampled_from(["{:,}", "{}"]),
    st.sampled_from(["dead", "people missing", "homes flooded on Mill Road", "evacuees"]),
)
def test_a_toll_stays(count, form, what):
    text = f"Now {form.format(count)} {what}"
    assert masked(text) == text


@seeded
@given(
    st.lists(
        st.sampled_from(
            [*["14", "Ann", "Lee", "St", "flat", "SOS", "@", ".", ",", "-", "+", "(", "555", "0101"], " "]
        )
        | st.text(max_size=3)
    ),
    st.booleans(),
)
def test_masking_only_puts_brackets_in_the_place_of_spans(pieces, is_call):
    text = " ".join(pieces)
    kept = re.split(
        r"\[(?:name|phone|e-mail|chat|number|code|location|link)\]", masked(text, is_call=is_call)
    )
    assert re.fullmatch(".+".join(map(re.escape, kept)), text, re.DOTALL)


NAMES = st.tuples(
    st.sampled_from(["Rosa", "John", "Kelechi", "Siobhán", "Priya", "Jean-Luc"]),
    st.sampled_from(["Delgado", "Smith", "Okonjo", "O'Rourke", "de la Cruz", "McBride"]),
).map(" ".join)
PHONES = st.from_regex(r"(\+44 |\(555\) |0)[1-9]55[ .-]?0[0-9]{2}[1-9]", fullmatch=True)
ADDRESSES = st.builds(
    "{} {}".format, st.integers(1, 9999), st.sampled_from(["Heron Close", "Mill Rd", "Kiln Lane"])
)
CALLS = st.sampled_from(
    [
        "Please help, my aunt {name} is trapped at {address}. Ring {phone}",
        "{name}, 81, is stuck upstairs, {address}, {phone}",
        "Has anyone seen {name}? Lives at {address}. Call {phone}",
        "SOS {address}, {phone}, ask for {name}",
    ]
)
CASES = st.sampled_from([str, str.lower, str.upper])
HARMLESS = st.lists(
    st.sampled_from(
        [
            "Please send a boat to Port Ansel.",
            "40 people are trapped on Route 9.",
            "My mother needs water.",
            "Mayor Dan Ferris said that 12 are missing.",
            "The river stood at 5.82 m at 06:00.",
            "Call 911.",
        ]
    ),
    min_size=1,
).map(" ".join)


@st.composite
def calls(draw):
    text = draw(CALLS).format(name=draw(NAMES), address=draw(ADDRESSES), phone=draw(PHONES))
    return draw(CASES)(text).replace(" ", draw(st.sampled_from([" ", "  ", "\xa0"])))


@seeded
@given(calls(), st.booleans())
def test_a_call_loses_its_name_and_numbers_in_any_case_and_spacing(text, is_call):
    shown = masked(text, is_call=is_call).lower()
    assert not re.search(r"\d", shown.replace("81,", ""))
    assert not re.search("rosa|john|kelechi|siobh|priya|jean|delgado|smith|okonjo|rourke|cruz|mcbride", shown)


@seeded
@given(calls(), HARMLESS, st.booleans())
def test_masking_twice_is_masking_once(call, rest, is_call):
    once = masked(f"{call}. {rest}", is_call=is_call)
    assert masked(once, is_call=is_call) == once


@seeded
@given(HARMLESS, CASES, st.booleans())
def test_text_with_no_private_detail_is_unchanged(text, case, is_call):
    assert masked(case(text), is_call=is_call) == case(text)


@pytest.mark.parametrize(
    "piece", ["1", "1 ", "a", "Ann ", "a-", "a.", "#a", "@a", " ", "my mum ", "王", "1.111,", "/"]
)
def test_time_is_linear_in_the_length(piece):
    def seconds(count):
        start = time.process_time()
        masked(f"SOS my aunt Ann Lee, {piece * count}", is_call=True)
        return time.process_time() - start

    seconds(10)  # compiles the patterns
    assert seconds(2000) < 30 * seconds(200) + 0.1
