import type { Triple } from "../../browser/index.js";

/** By continent and region: a country, its capital, its main languages, and the neighbours that no earlier row gave. */
const WORLD: Record<string, Record<string, string>> = {
  Europe: {
    "Western Europe": `
      France; Paris; French; Belgium, Luxembourg, Germany, Switzerland, Italy, Spain
      Germany; Berlin; German; Netherlands, Belgium, Luxembourg, Switzerland, Austria, Czechia, Poland, Denmark
      Belgium; Brussels; Dutch, French, German; Netherlands, Luxembourg
      Netherlands; Amsterdam; Dutch
      Luxembourg; Luxembourg City; Luxembourgish, French, German
      Switzerland; Bern; German, French, Italian; Austria, Italy
      Austria; Vienna; German; Italy, Slovenia, Hungary, Slovakia, Czechia`,
    "Northern Europe": `
      United Kingdom; London; English; Ireland
      Ireland; Dublin; English, Irish
      Denmark; Copenhagen; Danish
      Norway; Oslo; Norwegian; Sweden, Finland, Russia
      Sweden; Stockholm; Swedish; Finland
      Finland; Helsinki; Finnish, Swedish; Russia
      Estonia; Tallinn; Estonian; Latvia, Russia
      Latvia; Riga; Latvian; Lithuania, Belarus, Russia
      Lithuania; Vilnius; Lithuanian; Poland, Belarus, Russia`,
    "Southern Europe": `
      Spain; Madrid; Spanish; Portugal
      Portugal; Lisbon; Portuguese
      Italy; Rome; Italian; Slovenia
      Slovenia; Ljubljana; Slovene; Croatia, Hungary
      Croatia; Zagreb; Croatian; Hungary, Serbia
      Serbia; Belgrade; Serbian; Hungary, Romania, Bulgaria
      Albania; Tirana; Albanian; Greece
      Greece; Athens; Greek; Bulgaria, Turkey`,
    "Eastern Europe": `
      Poland; Warsaw; Polish; Czechia, Slovakia, Ukraine, Belarus, Russia
      Czechia; Prague; Czech; Slovakia
      Slovakia; Bratislava; Slovak; Hungary, Ukraine
      Hungary; Budapest; Hungarian; Romania, Ukraine
      Romania; Bucharest; Romanian; Bulgaria, Moldova, Ukraine
      Bulgaria; Sofia; Bulgarian; Turkey
      Moldova; Chișinău; Romanian; Ukraine
      Ukraine; Kyiv; Ukrainian; Belarus, Russia
      Belarus; Minsk; Belarusian, Russian; Russia
      Russia; Moscow; Russian; Georgia, Azerbaijan, Kazakhstan, Mongolia, China, North Korea`,
  },
  Asia: {
    "Western Asia": `
      Turkey; Ankara; Turkish; Georgia, Armenia, Azerbaijan, Iran, Iraq, Syria
      Georgia; Tbilisi; Georgian; Armenia, Azerbaijan
      Armenia; Yerevan; Armenian; Azerbaijan, Iran
      Azerbaijan; Baku; Azerbaijani; Iran
      Iraq; Baghdad; Arabic, Kurdish; Iran, Syria, Jordan, Saudi Arabia, Kuwait
      Syria; Damascus; Arabic; Lebanon, Jordan
      Lebanon; Beirut; Arabic
      Jordan; Amman; Arabic; Saudi Arabia
      Saudi Arabia; Riyadh; Arabic; Kuwait, Qatar, Oman
      Kuwait; Kuwait City; Arabic
      Qatar; Doha; Arabic
      Oman; Muscat; Arabic`,
    "Central Asia": `
      Kazakhstan; Astana; Kazakh, Russian; Uzbekistan, Kyrgyzstan, Turkmenistan, China
      Uzbekistan; Tashkent; Uzbek; Kyrgyzstan, Tajikistan, Turkmenistan, Afghanistan
      Kyrgyzstan; Bishkek; Kyrgyz, Russian; Tajikistan, China
      Tajikistan; Dushanbe; Tajik, Russian; Afghanistan, China
      Turkmenistan; Ashgabat; Turkmen; Afghanistan, Iran`,
    "Southern Asia": `
      Iran; Tehran; Persian; Afghanistan, Pakistan
      Afghanistan; Kabul; Pashto, Persian; Pakistan, China
      Pakistan; Islamabad; Urdu, English; India, China
      India; New Delhi; Hindi, English; Nepal, Bhutan, Bangladesh, Myanmar, China
      Nepal; Kathmandu; Nepali; China
      Bhutan; Thimphu; Dzongkha; China
      Bangladesh; Dhaka; Bengali; Myanmar`,
    "Eastern Asia": `
      China; Beijing; Chinese; Mongolia, North Korea, Vietnam, Laos, Myanmar
      Mongolia; Ulaanbaatar; Mongolian
      North Korea; Pyongyang; Korean; South Korea
      South Korea; Seoul; Korean
      Japan; Tokyo; Japanese`,
    "South-eastern Asia": `
      Myanmar; Naypyidaw; Burmese; Thailand, Laos
      Thailand; Bangkok; Thai; Laos, Cambodia, Malaysia
      Laos; Vientiane; Lao; Vietnam, Cambodia
      Vietnam; Hanoi; Vietnamese; Cambodia
      Cambodia; Phnom Penh; Khmer
      Malaysia; Kuala Lumpur; Malay
      Philippines; Manila; Filipino, English`,
  },
  Africa: {
    "Northern Africa": `
      Morocco; Rabat; Arabic, Berber; Algeria
      Algeria; Algiers; Arabic, Berber; Tunisia, Libya, Niger, Mali, Mauritania
      Tunisia; Tunis; Arabic; Libya
      Libya; Tripoli; Arabic; Egypt, Sudan, Chad, Niger
      Egypt; Cairo; Arabic; Sudan
      Sudan; Khartoum; Arabic, English; Chad, Ethiopia, Eritrea`,
    "Western Africa": `
      Mauritania; Nouakchott; Arabic; Senegal, Mali
      Senegal; Dakar; French, Wolof; Mali, Guinea
      Mali; Bamako; Bambara, French; Guinea, Ivory Coast, Burkina Faso, Niger
      Guinea; Conakry; French; Ivory Coast, Liberia, Sierra Leone
      Sierra Leone; Freetown; English; Liberia
      Liberia; Monrovia; English; Ivory Coast
      Ivory Coast; Yamoussoukro; French; Ghana, Burkina Faso
      Burkina Faso; Ouagadougou; Mooré, French; Ghana, Togo, Benin, Niger
      Ghana; Accra; English; Togo
      Togo; Lomé; French; Benin
      Benin; Porto-Novo; French; Niger, Nigeria
      Niger; Niamey; Hausa, French; Nigeria, Chad
      Nigeria; Abuja; English, Hausa; Chad, Cameroon`,
    "Middle Africa": `
      Chad; N'Djamena; French, Arabic; Cameroon
      Cameroon; Yaoundé; French, English; Gabon, Congo
      Gabon; Libreville; French; Congo
      Congo; Brazzaville; French; DR Congo, Angola
      DR Congo; Kinshasa; French, Swahili; Angola, Zambia, Tanzania, Rwanda, Uganda
      Angola; Luanda; Portuguese; Zambia, Namibia`,
    "Eastern Africa": `
      Eritrea; Asmara; Tigrinya; Ethiopia
      Ethiopia; Addis Ababa; Amharic; Somalia, Kenya
      Somalia; Mogadishu; Somali, Arabic; Kenya
      Kenya; Nairobi; Swahili, English; Uganda, Tanzania
      Uganda; Kampala; English, Swahili; Rwanda, Tanzania
      Rwanda; Kigali; Kinyarwanda, English, French; Tanzania
      Tanzania; Dodoma; Swahili, English; Mozambique, Malawi, Zambia
      Malawi; Lilongwe; English, Chewa; Mozambique, Zambia
      Zambia; Lusaka; English; Mozambique, Zimbabwe, Botswana, Namibia
      Mozambique; Maputo; Portuguese; Zimbabwe, South Africa
      Zimbabwe; Harare; English, Shona; Botswana, South Africa`,
    "Southern Africa": `
      Namibia; Windhoek; English; Botswana, South Africa
      Botswana; Gaborone; English, Tswana; South Africa
      South Africa; Pretoria; English, Zulu, Afrikaans; Lesotho
      Lesotho; Maseru; Sotho, English`,
  },
  Americas: {
    "Northern America": `
      Canada; Ottawa; English, French; United States
      United States; Washington; English; Mexico`,
    "Central America": `
      Mexico; Mexico City; Spanish; Guatemala, Belize
      Guatemala; Guatemala City; Spanish; Belize, Honduras, El Salvador
      Belize; Belmopan; English
      El Salvador; San Salvador; Spanish; Honduras
      Honduras; Tegucigalpa; Spanish; Nicaragua
      Nicaragua; Managua; Spanish; Costa Rica
      Costa Rica; San José; Spanish; Panama
      Panama; Panama City; Spanish; Colombia`,
    "South America": `
      Colombia; Bogotá; Spanish; Venezuela, Ecuador, Peru, Brazil
      Venezuela; Caracas; Spanish; Guyana, Brazil
      Guyana; Georgetown; English; Suriname, Brazil
      Suriname; Paramaribo; Dutch; Brazil
      Ecuador; Quito; Spanish; Peru
      Peru; Lima; Spanish, Quechua; Brazil, Bolivia, Chile
      Brazil; Brasília; Portuguese; Bolivia, Paraguay, Argentina, Uruguay
      Bolivia; Sucre; Spanish, Quechua; Paraguay, Argentina, Chile
      Paraguay; Asunción; Spanish, Guarani; Argentina
      Chile; Santiago; Spanish; Argentina
      Argentina; Buenos Aires; Spanish; Uruguay
      Uruguay; Montevideo; Spanish`,
  },
};

function* factsOf(row: string, region: string, continent: string): Generator<Triple> {
  const [[country], [capital], languages, neighbors = []] = row.split("; ").map((cell) => cell.trim().split(", "));
  yield [country, "capital", capital];
  yield [capital, "city in", country];
  yield [country, "region", region];
  yield [country, "continent", continent];
  for (const language of languages) yield [country, "language", language];
  for (const other of neighbors) {
    yield [country, "borders", other];
    yield [other, "borders", country];
  }
}

export function* countryFacts(): Generator<Triple> {
  for (const [continent, regions] of Object.entries(WORLD)) {
    for (const [region, rows] of Object.entries(regions)) {
      yield [region, "continent", continent];
      for (const row of rows.trim().split("\n")) yield* factsOf(row, region, continent);
    }
  }
}
