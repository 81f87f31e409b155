/** A reply, and what it answered. Replies of one `customer` are no independent draws. */
export type Sample = { question: string; reply: string; customer?: string };

/** Both sides' replies to one question. */
export type ReplyPair = { question: string; live: string; candidate: string };

/** Places in the lists that were compared. A side is missing where it has nothing to show. */
export type Example = { live?: number; candidate?: number };

export type FormatName =
  'list' | 'bold' | 'heading' | 'table' | 'code' | 'link' | 'closing_question' | 'emoji' | 'json' | 'chinese' | 'empty';

/** A number, date, phone number or link that differs between the two replies to one question. */
export type ChangedFigure = {
  /** With its unit, as the replies write it. */
  from: string;
  to: string;
  /** The words before it, such as "delivery fee". */
  subject: string;
  /** How many pairs show it. */
  pairs: number;
  /** Whether the edits bring in the new value, or take out the old one and bring no other. Missing without edits. */
  explained?: boolean;
  examples: Example[];
};

/** `live` and `candidate` count replies, out of the totals. For length they are the typical length, in characters. */
type Counted = { live: number; candidate: number; liveTotal: number; candidateTotal: number; examples: Example[] };

/** One way in which the candidate's replies differ from live's. All changed figures are one finding. */
export type Finding = Counted &
  (
    | {
        kind: 'phrase';
        text: string;
        place?: 'opening' | 'closing';
        /** Other ways in which the replies punctuate it. */
        spellings?: string[];
        /** RE2 for what was counted, where a list of words would count other replies. */
        pattern?: string;
      }
    | { kind: 'length' }
    | { kind: 'format'; format: FormatName }
    | { kind: 'figure'; figures: ChangedFigure[] /** How many more the list has no room for. */; omitted?: number }
  );

/** The texts that a release took out and put in: lines of its prompts, and cells of its corpora. */
export type Edits = { removed: string[]; added: string[] };
