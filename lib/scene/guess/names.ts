// What a name says that a part is.

/** `body` and `head` may be bare skin or not, and their colour has to tell. */
export type Role =
  | "clothing"
  | "cornea"
  | "brow"
  | "mouth"
  | "eye"
  | "hair"
  | "face"
  | "skin"
  | "head"
  | "body";

/**
 * English words, which may be plural, and then Japanese ones. The first row that matches wins, so a
 * hair tie is clothing and VRoid's `FaceBrow` is a brow.
 */
const WORDS: readonly (readonly [Role, string, string])[] = [
  [
    "clothing",
    "cloth clothe clothing costume outfit accessory accessorie acc top bottom onepiece shirt pant " +
    "trouser skirt dress coat jacket suit bodysuit armor armour cape cloak sleeve glove shoe boot " +
    "sock stocking belt button hat cap helmet hood mask visor glass goggle ribbon tie band pin clip " +
    "bow ornament hairtie hairband hairpin hairclip headband headphone headset eyepatch patch " +
    "eyeglass earring necklace backpack sword shield weapon",
    "髪飾 髪留 髪止 ヘアピン ヘアバンド ヘアゴム リボン 眼鏡 メガネ めがね 眼帯 帽子 服 衣 靴 袖 襟 手袋 " +
    "スカート シャツ ズボン 飾り アクセ",
  ],
  ["cornea", "cornea tearline eyesouter eyeouter eyeshell eyeocclusion", "角膜"],
  [
    "brow",
    "brow eyebrow lash eyelash eyeline eyeliner mayu mayuge matsuge",
    "眉 まゆ マユ 睫 まつげ まつ毛 マツゲ アイライン",
  ],
  ["mouth", "mouth teeth tooth tongue gum kuchi", "口 歯 舌"],
  ["eye", "eye eyeball eyewhite iris pupil sclera hitomi", "目 瞳 眼"],
  [
    "hair",
    "hair hairstyle fronthair backhair bang fringe ponytail pigtail twintail braid beard ahoge kami",
    "髪 ヘア アホ毛 もみあげ",
  ],
  ["face", "face kao", "顔 フェイス"],
  ["head", "head", "頭"],
  ["skin", "skin hada", "肌 素体"],
  [
    "body",
    "body torso neck ear arm hand leg calve calf thigh ankle foot feet",
    "体 首 耳 腕 手 脚 足",
  ],
];

/** `N00_FaceBrow_00` has the words n, face and brow, and the pairs nface and facebrow. */
function wordsOf(name: string): Set<string> {
  const words = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((one) => one.toLowerCase());
  return new Set([...words, ...words.slice(1).map((word, i) => words[i] + word)]);
}

/** The role that a name gives, and the word that gave it. */
export function roleIn(name: string): { role: Role; word: string } | undefined {
  // Japanese tools write letters at full width, and kana at half.
  const plain = name.normalize("NFKC");
  const words = wordsOf(plain);
  for (const [role, english, japanese] of WORDS) {
    const word = english.split(" ").flatMap((one) => [one, `${one}s`, `${one}es`])
      .find((one) => words.has(one)) ??
      japanese.split(" ").find((one) => plain.includes(one));
    if (word) return { role, word };
  }
}
