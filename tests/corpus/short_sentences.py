"""Short everyday sentences, all model-written, for telling languages apart."""

_WRITTEN = {
    "de": """Der Hund bellt. Hunde bellen. Ich bin müde. Es regnet. Das ist gut. Er kommt.
        Die Katze schläft. Wir essen Brot. Die Hose war rot. Was ist das? Peter liebt Maria.
        Sie singt. Guten Morgen! Der Mann lacht. Kinder spielen gern. Ich habe Hunger.""",
    "es": """El perro come. Yo como pan. Tengo hambre. Ella canta. Los gatos duermen. Hace sol.
        Juan ama a María. No lo sé. Me gusta leer. La casa es grande. Te quiero. El sol brilla.
        Buenos días. Ellos corren. Soy feliz. ¿Dónde estás?""",
    "pt": """O gato come. Eu como pão. Ela canta. Os cães ladram. Tenho fome. O sol brilha.
        Bom dia. Eu te amo. A menina dorme. Ele corre. Não sei. O menino leu. Gosto de ler.
        A casa caiu. Estou feliz. Ela tem sede.""",
    "fr": """Le chat dort. Il pleut. Je mange. Elle chante. J'ai faim. Le chien aboie. Je t'aime.
        Marie aime Paul. C'est bon. Nous partons. Les oiseaux volent. Il est tard. On y va.
        Tu dors? La porte ferme. Le train arrive.""",
    "it": """Il cane abbaia. Ho fame. Io mangio. Il gatto dorme. Lei canta. Ti amo. Come stai?
        Sono stanco. Maria legge. I bambini giocano.""",
    "nl": """De hond blaft. Ik ben moe. Het regent. Zij zingt. De kat slaapt. Wij eten brood.
        Dat is goed. Hij komt. De man lacht. Ik heb honger.""",
    "fi": "Koira haukkuu. Kissa nukkuu. Minä syön. Hän laulaa. Sataa lunta. Talo on iso.",
    "tr": "Köpek havlıyor. Kedi uyuyor. Ben geldim. Ali okudu. Hava güzel. Seni seviyorum.",
    "sv": "Hunden skäller. Jag äter. Det regnar. Hon sjunger. Katten sover. Vi bor här.",
    "da": "Hunden gør. Jeg er træt. Hvad hedder du? Pigen læser.",
    "pl": "Pies szczeka. Kot śpi. Ala ma kota. Pada deszcz. Jestem tutaj. To jest dom.",
    "cs": "Pes štěká. Kočka spí. Mám hlad. Jsem doma.",
    "hu": "A kutya ugat. Esik a hó. A macska alszik. Itt vagyok.",
    "ro": "Câinele latră. Pisica doarme. Eu sunt aici. Ana are mere.",
    "id": "Anjing itu makan. Saya lapar. Dia tidur. Kami pergi.",
    "ca": "El gos menja. Tinc gana. El gat dorm.",
    "vi": "Con chó sủa. Tôi đói. Trời mưa.",
    "la": "Canis latrat. Puella rosam amat. Cogito ergo sum. Marcus dormit.",
    "sw": "Mbwa anabweka. Mtoto analala. Nina njaa.",
    "et": "Koer haugub. Kass magab. Ma olen kodus.",
    "cy": "Mae'r ci yn cyfarth. Dw i'n hapus.",
    "ru": "Собака лает. Я иду. Он спит.",
    "en": """Dogs bark. Time flies. Birds sing. I am. We die. Men die. Come here. Go home. So am I.
        The old man the boats. The horse raced past the barn fell. Fat people eat accumulates.
        The complex houses married soldiers. Colorless green ideas sleep furiously. Fish fish fish.
        Buffalo buffalo buffalo. Police police police. Wugs gorp. Wugs gorped at blick.
        The wug flurbed. A dax blicks. Zorbs dack snibs. Mimsy toves gyre. Twas brillig.
        The gostak distims the doshes. Pirots karulize elatically. Mary loves John. Kim left.
        Maria sings. Juan sleeps. Pierre met Hans. José ate tacos. Pedro loves Maria. Owls hunt.
        Zoë sleeps. Los Angeles burns. Visit San Diego. Pandas eat bamboo. Llamas hum. Die hard.
        No man came. A man ran. Ravens soar. Lava erupts. Bananas ripen. Pianos resonate.
        Sue danced salsa. Hens lay eggs. Ice melts. Rain fell. Hello world. Van Gogh painted.""",
}


def sentences_in(code: str) -> list[str]:
    text = " ".join(_WRITTEN[code].split())
    for stop in ".?!":
        text = text.replace(f"{stop} ", f"{stop}\n")
    return text.splitlines()


OTHER_LANGUAGES = [code for code in _WRITTEN if code != "en"]
