// The parts that the page is built of. Strings from the report only ever become text nodes.
'use strict';

const PAGE_ROWS = 15;

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node|string)} children
 * @returns {HTMLElement}
 */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @type {(text: string) => HTMLElement} */
const hint = text => element('p', {class: 'hint'}, text);

/** @type {(value: number) => string} */
const count = value => value.toLocaleString('en-US');

/** @type {(part: number, whole: number) => string} */
const percent = (part, whole) => `${(100 * part / (whole || 1)).toFixed(1)}%`;

/** @type {(bytes: number) => string} */
function size(bytes) {
  const unit = Math.min(Math.floor(Math.log2(bytes || 1) / 10), 4);
  return unit ? `${(bytes / 1024 ** unit).toFixed(1)} ${' KMGT'[unit]}iB` : `${bytes} B`;
}

/** @type {(entries: [string, string][]) => HTMLElement} Each entry is a colour and its meaning. */
function legend(entries) {
  return element('div', {class: 'legend'}, ...entries.map(([colour, text]) =>
    element('span', {}, element('i', {style: `background: ${colour}`}), text)));
}

/**
 * Lets the pointer and the arrow keys choose a part of a picture, and describes that part below it.
 * @param {HTMLElement} picture
 * @param {string} title
 * @param {{total: number, across: () => number, at: (event: PointerEvent) => number,
 *          show: (place: number) => string}} parts
 * @returns {HTMLElement}
 */
function explorable(picture, title, parts) {
  const readout = element('p', {class: 'readout', 'aria-live': 'polite'});
  let chosen = 0;
  const choose = (/** @type {number} */ place) => {
    if (place >= 0 && place < parts.total) readout.textContent = parts.show(chosen = place);
  };
  Object.assign(picture, {tabIndex: 0, role: 'img', ariaLabel: title});
  picture.addEventListener('focus', () => choose(chosen));
  picture.addEventListener('pointermove', event => choose(parts.at(event)));
  picture.addEventListener('keydown', event => {
    const steps = {ArrowLeft: -1, ArrowRight: 1, ArrowUp: -parts.across(), ArrowDown: parts.across(),
                   Home: -chosen, End: parts.total - 1 - chosen};
    if (!(event.key in steps)) return;
    event.preventDefault();
    choose(chosen + steps[event.key]);
  });
  return readout;
}

/**
 * A picture of one element for each part, with its readout.
 * @param {string} layout
 * @param {string} title
 * @param {{style: string, text: string}[]} parts
 * @returns {HTMLElement[]}
 */
function tiles(layout, title, parts) {
  const picture = element('div', {class: layout});
  for (const part of parts) picture.append(element('div', {style: part.style}));
  const all = [...picture.children];
  return [picture, explorable(picture, title, {
    total: parts.length,
    across: () => Math.max(all.findIndex(tile => tile.offsetTop > all[0].offsetTop), 1),
    at: event => all.indexOf(event.target),
    show(place) {
      picture.querySelector('.chosen')?.classList.remove('chosen');
      all[place].classList.add('chosen');
      return parts[place].text;
    },
  })];
}

/**
 * @typedef {{title: string, value: (row: any) => string|number, format?: (value: number) => string,
 *            code?: boolean, wraps?: boolean}} Column  One with a `format` holds numbers; one that `wraps`, long names.
 */

/** @type {(columns: Column[], row: any, detail?: (row: any) => Node) => HTMLElement} */
function tableRow(columns, row, detail) {
  const line = element('tr', {}, ...columns.map(column => element('td',
    {class: column.format ? 'number' : column.code ? 'code' : column.wraps ? 'name' : ''},
    column.format ? column.format(column.value(row)) : column.value(row))));
  if (!detail) return line;
  const opener = element('button', {type: 'button', 'aria-expanded': 'false'}, line.firstChild.textContent);
  line.firstChild.replaceChildren(opener);
  opener.addEventListener('click', () => {
    const opens = opener.ariaExpanded === 'false';
    opener.ariaExpanded = String(opens);
    if (opens) line.after(element('tr', {class: 'detail'}, element('td', {colspan: String(columns.length)}, detail(row))));
    else line.nextSibling.remove();
  });
  return line;
}

/**
 * A table that sorts and searches all its rows, and draws only as many as were asked for.
 * @param {string} title
 * @param {Column[]} columns
 * @param {any[]} rows
 * @param {{total?: number, rest?: string, detail?: (row: any) => Node}} options
 *        `total` counts those left out too, and `rest` says where they are.
 * @returns {HTMLElement}
 */
function table(title, columns, rows, {total = rows.length, rest = 'the index', detail} = {}) {
  const search = element('input', {type: 'search', placeholder: 'Search', 'aria-label': `Search ${title}`});
  const status = element('span', {class: 'hint', 'aria-live': 'polite'});
  const more = element('button', {type: 'button', class: 'more'}, 'Show more');
  const body = element('tbody');
  const sorted = [...rows];
  let shown = PAGE_ROWS;

  function draw() {
    const sought = search.value.toLowerCase();
    const found = sought ? sorted.filter(row => columns.some(column =>
      String(column.value(row)).toLowerCase().includes(sought))) : sorted;
    body.replaceChildren(...found.slice(0, shown).map(row => tableRow(columns, row, detail)));
    more.hidden = found.length <= shown;
    status.textContent = `${count(Math.min(shown, found.length))} of ${count(found.length)}` +
      (total > rows.length ? `; ${count(total - rows.length)} more are only in ${rest}` : '');
  }

  const headings = columns.map(column => {
    const heading = element('th', {scope: 'col', class: column.format ? 'number' : ''},
      element('button', {type: 'button'}, column.title));
    heading.addEventListener('click', () => {
      const descends = heading.ariaSort ? heading.ariaSort === 'ascending' : Boolean(column.format);
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = descends ? 'descending' : 'ascending';
      sorted.sort((a, b) => {
        const [left, right] = [column.value(a), column.value(b)];
        return (left < right ? -1 : Number(left > right)) * (descends ? -1 : 1);
      });
      draw();
    });
    return heading;
  });
  search.addEventListener('input', draw);
  more.addEventListener('click', () => {
    shown += Math.min(shown * 3, 2000);
    draw();
  });
  draw();
  return element('div', {}, element('div', {class: 'tools'}, search, status),
    element('div', {class: 'scroll'}, element('table', {'aria-label': title},
      element('thead', {}, element('tr', {}, ...headings)), body)), more);
}
