import fc from "fast-check";
import { expect, test } from "vitest";
import { checkFigures } from "../../src/referee/text/quotes.ts";

const standing = (claim, passage) => checkFigures(claim, [passage]).standing;

test.each([
  ["It is blue.", "It cost 5 dollars."],
  ["The trial had 271 patients.", "Death occurred in 54/271 (19.9%)."],
  ["The trial had 271 patients.", "It enrolled 271 participants."],
  ["20% died.", "54 of 271 died."],
  ["The town has 48,250 residents.", "Die Stadt hat 48.250 Einwohner und ist alt."],
  ["The town has 48,250 residents.", "La ville compte 48\u202f250 habitants."],
  ["The town has 48,250 residents.", "The town has 48 250 residents."],
  ["The odds ratio was 0.18.", "The odds ratio was 0·18."],
  ["Die Stadt hat 48.250 Einwohner und ist alt.", "The town has 48,250 residents."],
  ["Prices rose 2.5%.", "Teuerung: 2,5 %"],
  ["It cost €1,234.50.", "Preis: 1.234,50 €"],
  ["The plant makes 5 MW.", "The plant makes 5 megawatts."],
  ["The plant makes 5 MW.", "The plant makes 5,000 kW."],
  ["The plant makes at least 5 MW.", "It makes 5-10 MW."],
  ["It is 5 km long.", "It is 3.1 miles long."],
  ["It covers 12 km².", "It covers 12 square kilometres."],
  ["It runs at 90 km/h.", "It runs at 90 kilometres per hour."],
  ["Take 5 mg a day.", "Take 5 mg daily."],
  ["It boils at 212 °F.", "It boils at 100 °C."],
  ["The plant makes 5 MW.", "| Plant | MW |\n| North | 5 |"],
  ["In total 45 patients took part.", "One arm had 20 patients, the other 25 patients."],
  ["It closed 12 years later.", "It opened in 1990 and closed in 2002."],
  ["It is broken three ways: it leaks, it stalls and it lies.", "It leaks. It stalls. It lies."],
  ["49% agreed.", "48.7% agreed."],
  ["2021년에 5명이 다쳤다.", "Five people were hurt in 2021."],
])("%s holds by %s", (claim, passage) => expect(standing(claim, passage)).toBe("holds"));

test.each([
  ["Two small studies were positive.", "In a study of 36 patients, 20 improved. Five studies are under way."],
  ["The parser is broken three ways.", "The parser drops 2 bytes."],
  ["The town has 48,250 residents.", "The town has 48.250 residents."],
  ["48,250", "48.250"],
  ["Take 1,250 mg.", "Take 1.250 mg."],
  ["Your 500 GB database will fit.", "The limit is 281 TB."],
  ["More than 50 people died.", "200 people died."],
  ["It did not open in 2000.", "It opened in 1998."],
  ["It opened in 1998, and was rebuilt in 2005.", "It opened in 1998."],
  ["Sales fell 3%.", "Sales growth was -3%."],
  ["It opened on 5 March 2021.", "It opened in March 2021."],
  ["They sold 5 cars.", "They sold 5 vehicles."],
  ["The farm makes 5 MW.", "The farm has 5 turbines."],
  ["45 patients took part.", "20 patients took part in one arm, and 25 patients in the other."],
])("%s is only absent from %s", (claim, passage) => expect(standing(claim, passage)).toBe("absent"));

test.each([
  ["The dose is 1,250 mg.", "The dose is 1.250 mg."],
  ["The dose is 1.250 mg.", "Die Dosis ist 1.250 mg."],
  ["5 MW", "5 kW"],
  ["The laser has 5 MW.", "The laser has 5 mW."],
  ["It stores 5 kWh.", "It stores 5 kW."],
  ["It spins at 50 rpm.", "It spins at 50 Hz."],
  ["It holds 8 GiB.", "It holds 8 MiB."],
  ["It gives 5 qZ.", "It gives 5 pZ."],
  ["It lies 5 fathoms down.", "It lies 5 furlongs down."],
  ["The bridge is 364 smoots long.", "The bridge is 364 cubits long."],
  ["Give 5 mg/kg.", "Give 5 mg."],
  ["It costs $5 per month.", "It costs $5 per year."],
  ["It covers 12 square miles.", "It covers 12 km²."],
  ["It weighs 5 kg.", "It weighs 5 lb."],
  ["It rose 2%.", "2%포인트 올랐다."],
  ["출력은 5메가와트이다.", "출력은 5킬로와트이다."],
  ["Growth was -3%.", "Growth was 3%."],
  ["At least 50 died.", "Fewer than 50 died."],
  ["It opened in 2000.", "It opened in 1998."],
  ["It cost 1.2 billion.", "It cost 1.2 million."],
  ["Refunds are possible within 30 days.", "Refunds are possible within 14 days of purchase."],
  ["Eleven of 20 died.", "Twelve of 20 died."],
  ["세 명이 다쳤다.", "두 명이 다쳤다."],
  ["It opened on March 6, 2021.", "It opened on March 5, 2021."],
  ["It needs 1.2.4.", "It needs 1.2.3."],
])("%s conflicts with %s", (claim, passage) => expect(standing(claim, passage)).toBe("conflicts"));

test("a claim may count the sources that it cites", () => {
  const passages = ["Of 36 patients, most improved.", "Recovery was faster in 62 patients."];
  expect(checkFigures("Two small studies were positive.", passages, 2).standing).toBe("holds");
  expect(checkFigures("Three small studies were positive.", passages, 2)).toEqual({
    standing: "absent",
    figures: ["Three"],
  });
});

test("a text holds its own figures", () => {
  const word = fc.constantFrom(
    ..."5 1.250 48,250 250 2,5 54/271 -3 % MW mg / kg per km² square der und the of to studies 1998 March 명".split(
      " ",
    ),
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 10 }), (words) => {
      expect(standing(words.join(" "), words.join(" "))).toBe("holds");
    }),
    { seed: 7, numRuns: 500 },
  );
});
