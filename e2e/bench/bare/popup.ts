import { h, render } from 'preact';

// As large as the real popup, so that the browser has the same window to make.
Object.assign(document.body.style, { margin: 0, width: '800px', height: '580px' });
render(h('article', null, 'Empty'), document.body);
