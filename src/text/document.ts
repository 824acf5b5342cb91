/** A span of text that names an article: UTF-16 offsets with an exclusive end, and the article's title. */
export type Link = readonly [start: number, end: number, title: string];

/** A text, which may be an entity's own article and may link to others. A line break ends a context window. */
export interface Document {
  title?: string;
  text: string;
  /** In order, and not overlapping. */
  links?: readonly Link[];
}

/** Another title for an article. */
export interface Redirect {
  title: string;
  redirect: string;
}

export type Page = Document | Redirect;

export const isRedirect = (page: Page): page is Redirect => "redirect" in page;
