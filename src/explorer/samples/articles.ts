/** A tiny encyclopedia in wikitext, in which some names have several meanings. */
const ARTICLES = {
  "Mercury (planet)":
    "Mercury is the smallest planet and the closest to the [[Sun]]. Its orbit lies inside that of [[Venus]], and a telescope shows its craters. The planet is named after the god [[Mercury (god)|Mercury]].",
  Venus:
    "Venus is the second planet from the [[Sun]]. Its orbit lies between those of [[Mercury (planet)|Mercury]] and [[Earth]]. Thick clouds hide the planet from every telescope.",
  Earth:
    "Earth is the third planet from the [[Sun]], beyond [[Mercury (planet)|Mercury]] and [[Venus]]. Its orbit takes a year, and lies inside those of [[Mars (planet)|Mars]] and [[Jupiter (planet)|Jupiter]].",
  "Mars (planet)":
    "Mars is the fourth planet from the [[Sun]]. Its orbit lies between those of [[Earth]] and [[Jupiter (planet)|Jupiter]]. A telescope shows red dust and craters, which many a probe has visited.",
  "Jupiter (planet)":
    "Jupiter is the largest planet of the [[Sun]]. Its orbit lies beyond that of [[Mars (planet)|Mars]]. Seen through a telescope from [[Earth]], the planet has four bright moons.",
  Sun: "The Sun is the star around which each planet moves in its orbit: [[Mercury (planet)|Mercury]], [[Venus]], [[Earth]], [[Mars (planet)|Mars]], [[Jupiter (planet)|Jupiter]] and the rest.",
  "Mercury (element)":
    "Mercury is a chemical element, and a heavy metal that is liquid at room temperature. The toxic metal was long used in thermometers. It dissolves [[gold]] and [[silver]], and is denser than [[lead]].",
  Gold: "Gold is a chemical element and a soft, heavy metal. Miners draw it from ore with liquid [[Mercury (element)|mercury]], and melt it into an alloy with [[silver]] or [[copper]].",
  Silver:
    "Silver is a chemical element and a bright metal, found in ore with [[lead]], [[copper]] and [[gold]]. Dentists used its alloy with [[Mercury (element)|mercury]].",
  Lead: "Lead is a chemical element and a soft, heavy metal. Like [[Mercury (element)|mercury]] it is toxic. Its ore often holds [[silver]].",
  Copper:
    "Copper is a chemical element and a red metal, smelted from ore. It forms an alloy with [[gold]], with [[silver]] and with liquid [[Mercury (element)|mercury]].",
  "Mercury (god)":
    "Mercury is the Roman god of trade, and the winged messenger of the gods. In myth he is a son of [[Jupiter (god)|Jupiter]]. His temple stood in [[Rome]].",
  "Jupiter (god)":
    "Jupiter is the king of the gods in Roman myth, and the husband of [[Juno]]. He is the father of [[Mars (god)|Mars]] and of his messenger [[Mercury (god)|Mercury]]. His was the chief temple of [[Rome]].",
  "Mars (god)":
    "Mars is the Roman god of war. In myth he is a son of [[Jupiter (god)|Jupiter]] and [[Juno]], and the father of the founder of [[Rome]], where soldiers prayed in his temple.",
  Juno: "Juno is the queen of the gods in Roman myth, the wife of [[Jupiter (god)|Jupiter]] and the mother of [[Mars (god)|Mars]]. She had a temple in [[Rome]].",
  Rome: "Rome is an ancient city. Its priests prayed in the temple of [[Jupiter (god)|Jupiter]] and [[Juno]], and to gods such as [[Mars (god)|Mars]] and [[Mercury (god)|Mercury]].",
  "Python (language)":
    "Python is a programming language whose code runs in an interpreter. Programmers write software in it, as they do in [[Java (language)|Java]] and [[JavaScript]].",
  "Java (language)":
    "Java is a programming language whose compiler turns code into software for a virtual machine. Unlike [[Python (language)|Python]] and [[JavaScript]], it makes programmers declare types.",
  JavaScript:
    "JavaScript is the programming language of the browser. Its code looks like that of [[Java (language)|Java]], but programmers run it as they run [[Python (language)|Python]].",
  "Python (snake)":
    "A python is a large snake that lives in the forest and squeezes its prey. The snake is found on the islands of [[Java (island)|Java]] and [[Sumatra]].",
  "Java (island)":
    "Java is an island of volcanoes, rice fields and forest, east of [[Sumatra]]. The island grows coffee, and its largest snake is a [[Python (snake)|python]].",
  Sumatra:
    "Sumatra is a large island west of [[Java (island)|Java]], with volcanoes and coffee farms. In its forest the tiger and the [[Python (snake)|python]] hunt their prey.",
};

const pages = Object.entries(ARTICLES).map(
  ([title, text]) => `<page><title>${title}</title><ns>0</ns><revision><text>${text}</text></revision></page>`,
);

export const dump = `<mediawiki>${pages.join("\n")}</mediawiki>`;
