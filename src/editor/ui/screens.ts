/** The conditions that styles share. `public/page.css` has the same ones. */

export const PHONE = '@media (max-width: 599px)';
export const TOUCH = '@media (pointer: coarse)';
/** The panel lies under the scene. */
export const SHEET = '@container main (width < 560px) or ((width < 900px) and (aspect-ratio < 5 / 4))';
