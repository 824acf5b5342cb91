<mediawiki>
<page><title>Mercury (planet)</title><ns>0</ns><revision><text>Mercury is the planet nearest to the [[Sun]]. It is smaller than [[Earth]] and [[Venus]], and the [[European Space Agency]] has sent a probe there.</text></revision></page>
<page><title>Venus</title><ns>0</ns><revision><text>Venus is the second planet from the [[Sun]]. Its orbit lies between those of [[Mercury (planet)|Mercury]] and [[Earth]].</text></revision></page>
<page><title>Earth</title><ns>0</ns><revision><text>Earth is the third planet from the [[Sun]], after [[Mercury (planet)|Mercury]] and [[Venus]].</text></revision></page>
<page><title>Sun</title><ns>0</ns><revision><text>The Sun is the star that [[Earth]] and [[Venus]] orbit. The nearest planet to it is [[Mercury (planet)|Mercury]].</text></revision></page>
<page><title>European Space Agency</title><ns>0</ns><revision><text>The European Space Agency is based in [[Paris]]. It has sent a probe to the planet [[Venus]], and watches the [[Sun]].</text></revision></page>
<page><title>Paris</title><ns>0</ns><revision><text>Paris is the capital of [[France]], and the seat of the [[European Space Agency]].</text></revision></page>
<page><title>Mercury (element)</title><ns>0</ns><revision><text>Mercury is a metal that is liquid at room temperature. It dissolves [[gold]], and was used in the [[thermometer]].</text></revision></page>
<page><title>Gold</title><ns>0</ns><revision><text>Gold is a soft yellow metal. [[Mercury (element)|Mercury]] is a liquid metal that dissolves it.</text></revision></page>
<page><title>Thermometer</title><ns>0</ns><revision><text>A thermometer measures temperature. Old ones hold the liquid metal [[Mercury (element)|mercury]].</text></revision></page>
<page><title>Amalgam</title><ns>0</ns><revision><text>An amalgam is an alloy of [[Mercury (element)|mercury]] with another metal, such as [[gold]].</text></revision></page>
<page><title>Barometer</title><ns>0</ns><revision><text>A barometer measures pressure by a column of the liquid metal [[Mercury (element)|mercury]], much as a [[thermometer]] measures temperature.</text></revision></page>
</mediawiki>
