// A small sound file in each text format, with most of what the format allows.

const RDFS = "http://www.w3.org/2000/01/rdf-schema#";
const NIF = "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#";

export const GRAPHS = {
  "a.tsv": "# facts\na\tr\tb\t1\nb\tr\tc\t-1\nc\ts\té\t1\n",
  "b.csv": '\ufeffMy facts\r\n\r\nhead,relation,tail,note\r\n"a, b",r,"c ""d""",x\r\n"two\nlines",r,e,\r\n',
  "c.csv": "sep=;\n;head;relation;tail\n0;a;r;b\n1;b;r;c\n",
  "d.tsv": '"a"\t"r"\t"b"\n"b"\t"r"\t"c"\n',
  "e.tsv": Buffer.from("\ufeffa\tr\tb\nb\tr\tc\n", "utf16le"),
  f: '["a","r","b"]\n{"head":"b","relation":"r","tail":"c","truth":true}\n',
  g: '[["a","r","b"],\n{"subject":"b","predicate":"r","object":3}]',
  h: `<x:a> <x:r> <x:b> .\n_:n <x:r> <x:\\u00e9> <x:g> .\n<x:a> <${RDFS}label> "A"@en-GB .\n`,
  "i.ttl": '<x:a> <x:r> "b" .\n<x:a> <x:r> <x:b> .\n@prefix x: <x:> .\nx:b x:r [ x:s (x:c x:d) ] ; x:t """a\nb""" .\n',
};

const WIKITEXT = `{{box|a={{b}}}}'''Paris''' is in [[France|the ''country'']].&lt;ref name=a&gt;x&lt;/ref&gt; [[Seine]]s
== Sights ==
{| class=x
| cell
|}
[[File:a.jpg|thumb|[[Louvre]]]] [http://example.org site] &amp;eacute; &lt;!-- c --&gt;&lt;nowiki&gt;[[x]]&lt;/nowiki&gt;`;

export const CORPORA = {
  "a.xml": `<?xml version="1.0"?><mediawiki><siteinfo><case>first-letter</case><namespace key="6">Bild</namespace></siteinfo>
<page><title>Lutetia</title><ns>0</ns><redirect title="Paris"/><revision><text>#REDIRECT [[Paris]]</text></revision></page>
<page><title>Paris</title><ns>0</ns><revision><text xml:space="preserve">${WIKITEXT}</text></revision></page></mediawiki>`,
  "b.jsonl": `{"title":"Paris","text":"Paris is in France, on the Seine.","links":[[12,18,"France"],[27,32,"Seine"]]}
{"title":"France","text":"France has Paris and the Seine.","links":[{"start":11,"end":16,"title":"Lutetia"}]}
{"title":"Lutetia","redirect":"Paris"}\n`,
  "c.txt": "The farmer, who owns a dog, built a barn\nand didn't sell it. 東京 is a city.\n\nCats chase mice.\n",
};

export const WORD_VECTORS = {
  "a.vec": "3 2\nman 0.5 -1e-3\nking 1.25 2\n:Paris 3 4\n",
  "b.txt": "man 0.5 -0.25 1.0\nnew york 1 2 3\n",
  "c.bin": Buffer.concat(
    ["2 2\nman ", Float32Array.of(1, 2).buffer, "\nking ", Float32Array.of(3, 4).buffer].map((part) =>
      Buffer.from(part),
    ),
  ),
};

export const LISTS = {
  "a.csv": 'Names\nid,name\na,Ada\nb,"B, b"\n',
  "b.tsv": "a\tr\t?\n\tr\tb\n",
  "c.json": '[{"start":0,"end":5},{"start":12,"end":18}]',
  "d.json": '{"settings":{"dim":8,"seed":1}}',
};

/** By the task that reads it. */
export const SETS = {
  "analogy-a.txt": ": capitals\nparis is in france\nfrance has paris and\n",
  "analogy-b.txt": "paris\tfrance/seine\nthe\tand\n",
  "similarity-a.csv": "word1,word2,score\nparis,france,7.5\nthe,and,2\nis,on,1\n",
  "similarity-b.txt": "Paris\n\tFrance\n\tSeine\n",
  "outliers-a.txt": "paris\nfrance\nseine\n\nand\nthe\n",
  "triads-a.tsv": "paris\tfrance\tand\nthe\tand\tseine\n",
  "classes-a.tsv": "entity\tclass\n:Paris\tPlace\n:France\tPlace\n:Seine\tRiver\n",
  "linking-a.ttl": `@prefix nif: <${NIF}> .
<x:d#char=0,13> nif:isString "He saw Paris." .
<x:d#char=7,12> nif:referenceContext <x:d#char=0,13> ; nif:beginIndex 7 ; nif:endIndex 12 ; nif:anchorOf "Paris" ;
  <http://www.w3.org/2005/11/its/rdf#taIdentRef> <http://dbpedia.org/resource/Paris> .\n`,
};
