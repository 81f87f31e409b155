import type { Shape } from './shape';

const { raw } = String;

/** Letters that are drawn with, more than written with, when they stand in brackets. */
const DRAWN_LETTERS = raw`ωДдεзσρθΘ益皿艸人ノﾉヮﾛロｪェエｴへヘっつシﾐミメゞ〆ーｰ灬罒ಠಥథຈஇʘʖ๑\p{Lm}`;
/** Two ordinary letters or digits in a row are a word or a number, so the brackets hold no face. */
const PLAIN = raw`(?![${DRAWN_LETTERS}])[\p{L}\p{Nd}]`;
const INSIDE = raw`(?:[${DRAWN_LETTERS}]|[^\p{L}\p{Nd}\n()（）]|(?<!${PLAIN})[\p{L}03]|(?<=[Tl])[ol]|(?<=To)T)`;

const ARMS = raw`ヽヾ٩۶وᕕᕗᕦᕤ╰╯╭╮┐┌┗┛┏┓ლщƪʃ⊂⊃☆♡♪✧ﾉノ＼ﾞゞっづ凸︵┻━彡¯`;
const LEFT_ARM = raw`(?:[${ARMS}Σ\\]|(?<=\\)_|(?<!\w)[oOmφψ_])`;
const RIGHT_ARM = raw`(?:[${ARMS}／ﾟ･゜]|(?<=[)）_])[/_]|(?<=[)）])[oOmσψ](?![A-Za-z]))`;

export const KAOMOJI: Shape = {
  parts: [`${LEFT_ARM}{0,4}`, '[(（ʕ꒰༼]', `${INSIDE}{1,28}`, '[)）ʔ꒱༽]', `${RIGHT_ARM}{0,8}`],
};

const FEATURES =
  /[´｀`ˊˋ˘ˇ＾￣‾¯ﾟ゜°º・･•˙｡◕◔◉⊙◎●✪≧≦˃˂╹╥❛✖☉ಠಥథຈஇʘ๑◍⁰ᵔ⌒∩▽∇▼△∀ωДдε益皿艸﹏‿◡⌣ᴗᴥ︿︶□◇ヮﾛｪ♡♥✿¬╯╰ʖツ๏]|[\u0300-\u036f]/gu;
const TWO_EYES =
  /([\^TＴ;；*＊@＠=＝\-－ー~～+xX'’$.。·☆★_])[ _＿.oO0ｏ。、wvx3\-－ー^人ロへ]{1,3}\1|[>＞].{1,3}[<＜]|\^\^|\^_|_\^|[_＿][-－]|[-－][_＿]/u;
/** Arguments, sums, patterns, units and blanks to fill in. */
const NOT_A_FACE =
  /^[ _＿]{4,}$|^[\s.。…·・\-－—*＊xX●□△▼°]*$|[,，=|] |\w [-+*=] \w|[[\]{}]|°[CF]|^\w+$(?<!^(?:T[_o]T|[oOxX]_[oOxX]))|^['`].*['`]$(?<!'[_.oOwv]')|\w[-+*.·・•]\w[-+*.·・•]\w/u;
const ONLY_EMOJI = /^(?:\p{Emoji_Presentation}|\p{Emoji}\uFE0F|[ \u200D])+$(?<! )/u;

/** Whether the brackets in a match of KAOMOJI hold a face. */
export function isKaomoji(match: string): boolean {
  const inside = /[(（ʕ꒰༼](.*)[)）ʔ꒱༽]/su.exec(match)?.[1] ?? '';
  if (ONLY_EMOJI.test(inside) || /^(?:ツ|_ _|-\.-|・\.?・)$/.test(inside)) return true;
  const features = inside.match(FEATURES)?.length ?? 0;
  if (NOT_A_FACE.test(inside)) return features >= 3 && new Set(inside).size > 2 && !/[[\]{}]|°[CF]/.test(inside);
  return features >= 2 || TWO_EYES.test(inside) || (features === 1 && /[_＿^]/.test(inside) && !/[a-z]/i.test(inside));
}
