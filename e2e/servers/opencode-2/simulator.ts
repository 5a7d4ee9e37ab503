import { route } from './routes';
import { ServiceState } from './state';

/** The OpenCode 2 service, as version 2.2.5 behaves. */
export class OpenCode2Simulator extends ServiceState {
  /** Method and path of every request. */
  readonly log: string[] = [];

  async handle(request: Request): Promise<Response> {
    const { method, headers } = request;
    const url = new URL(request.url);
    this.log.push(`${method} ${url.pathname}`);
    const body = method === 'POST' ? await request.json() : undefined;
    return route(this, { method, url, headers, body });
  }
}
