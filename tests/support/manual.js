/** The code blocks of one language in a page of the manual. */
export const blocksIn = (markdown, language = 'js') =>
  [...markdown.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'))].map(([, code]) => code);
