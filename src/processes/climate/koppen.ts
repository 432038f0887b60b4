/** Köppen-Geiger classes, by the rules of Peel, Finlayson & McMahon (2007). */

export const KOPPEN_CLASSES: readonly { code: string; name: string; rgb: readonly number[] }[] = [
  { code: 'Af', name: 'rainforest', rgb: [24, 56, 200] },
  { code: 'Am', name: 'monsoon', rgb: [28, 118, 236] },
  { code: 'Aw', name: 'savanna', rgb: [96, 176, 244] },
  { code: 'BWh', name: 'hot desert', rgb: [226, 52, 44] },
  { code: 'BWk', name: 'cold desert', rgb: [246, 154, 150] },
  { code: 'BSh', name: 'hot steppe', rgb: [240, 160, 32] },
  { code: 'BSk', name: 'cold steppe', rgb: [250, 216, 120] },
  { code: 'Csa', name: 'hot Mediterranean', rgb: [250, 246, 60] },
  { code: 'Csb', name: 'warm Mediterranean', rgb: [200, 198, 30] },
  { code: 'Csc', name: 'cool Mediterranean', rgb: [150, 148, 24] },
  { code: 'Cwa', name: 'subtropical, dry winter', rgb: [156, 240, 160] },
  { code: 'Cwb', name: 'highland, dry winter', rgb: [100, 196, 108] },
  { code: 'Cwc', name: 'cool highland, dry winter', rgb: [52, 146, 66] },
  { code: 'Cfa', name: 'humid subtropical', rgb: [196, 240, 92] },
  { code: 'Cfb', name: 'oceanic', rgb: [104, 226, 72] },
  { code: 'Cfc', name: 'subpolar oceanic', rgb: [52, 180, 28] },
  { code: 'Dsa', name: 'hot continental, dry summer', rgb: [240, 60, 236] },
  { code: 'Dsb', name: 'continental, dry summer', rgb: [196, 36, 196] },
  { code: 'Dsc', name: 'subarctic, dry summer', rgb: [150, 54, 150] },
  { code: 'Dsd', name: 'severe subarctic, dry summer', rgb: [150, 104, 150] },
  { code: 'Dwa', name: 'hot continental, dry winter', rgb: [176, 180, 250] },
  { code: 'Dwb', name: 'continental, dry winter', rgb: [112, 124, 216] },
  { code: 'Dwc', name: 'subarctic, dry winter', rgb: [82, 82, 176] },
  { code: 'Dwd', name: 'severe subarctic, dry winter', rgb: [60, 20, 132] },
  { code: 'Dfa', name: 'hot continental', rgb: [70, 238, 238] },
  { code: 'Dfb', name: 'continental', rgb: [50, 190, 214] },
  { code: 'Dfc', name: 'subarctic', rgb: [14, 126, 126] },
  { code: 'Dfd', name: 'severe subarctic', rgb: [10, 76, 96] },
  { code: 'ET', name: 'tundra', rgb: [172, 172, 172] },
  { code: 'EF', name: 'ice cap', rgb: [238, 240, 244] },
];

const [AF, BWH, CSA, DSA, ET] = ['Af', 'BWh', 'Csa', 'Dsa', 'ET'].map((first) =>
  KOPPEN_CLASSES.findIndex(({ code }) => code === first),
);

export const MONTHS = 12;

/** A place in KOPPEN_CLASSES, from each month's mean temperature and total rain. Months start with January. */
export function koppenClass(temperaturesC: ArrayLike<number>, rainsMm: ArrayLike<number>): number {
  let aprilToSeptemberLeadC = 0;
  for (let month = 0; month < MONTHS; month++) {
    aprilToSeptemberLeadC += month >= 3 && month < 9 ? temperaturesC[month] : -temperaturesC[month];
  }
  let meanC = 0;
  let warmestC = -Infinity;
  let coldestC = Infinity;
  let warmMonths = 0;
  let summerMm = 0;
  let winterMm = 0;
  let driestSummerMm = Infinity;
  let wettestSummerMm = 0;
  let driestWinterMm = Infinity;
  let wettestWinterMm = 0;
  for (let month = 0; month < MONTHS; month++) {
    const monthC = temperaturesC[month];
    const monthMm = rainsMm[month];
    meanC += monthC / MONTHS;
    if (monthC > warmestC) warmestC = monthC;
    if (monthC < coldestC) coldestC = monthC;
    if (monthC > 10) warmMonths++;
    if ((month >= 3 && month < 9) === aprilToSeptemberLeadC >= 0) {
      summerMm += monthMm;
      if (monthMm < driestSummerMm) driestSummerMm = monthMm;
      if (monthMm > wettestSummerMm) wettestSummerMm = monthMm;
    } else {
      winterMm += monthMm;
      if (monthMm < driestWinterMm) driestWinterMm = monthMm;
      if (monthMm > wettestWinterMm) wettestWinterMm = monthMm;
    }
  }

  const yearMm = summerMm + winterMm;
  const thresholdMm = 2 * meanC + (winterMm >= 0.7 * yearMm ? 0 : summerMm >= 0.7 * yearMm ? 28 : 14);
  if (yearMm < 10 * thresholdMm) return BWH + (yearMm < 5 * thresholdMm ? 0 : 2) + (meanC >= 18 ? 0 : 1);
  if (warmestC < 10) return ET + (warmestC > 0 ? 0 : 1);
  if (coldestC >= 18) {
    const driestMm = Math.min(driestSummerMm, driestWinterMm);
    return AF + (driestMm >= 60 ? 0 : driestMm >= 100 - yearMm / 25 ? 1 : 2);
  }
  const hasDrySummer = driestSummerMm < 40 && driestSummerMm < wettestWinterMm / 3;
  const hasDryWinter = driestWinterMm < wettestSummerMm / 10;
  const season = hasDryWinter && (!hasDrySummer || summerMm > winterMm) ? 1 : hasDrySummer ? 0 : 2;
  const heat = warmestC >= 22 ? 0 : warmMonths >= 4 ? 1 : coldestC < -38 ? 3 : 2;
  return coldestC > 0 ? CSA + 3 * season + heat : DSA + 4 * season + heat;
}
