import { AwsError } from '../aws/errors';
import { CopyText } from '../messages/copy-text';
import { resultJson } from './json';
import type { Service } from './services';
import { errorXml, resultXml } from './xml';

/** An answer's body, in one piece or several. */
export type Content = (string | Buffer)[];

/** How answers are written. */
export interface Protocol {
  /** Names and values, alternating. */
  headers: string[];
  result(service: Service, action: string, result: object | void, requestId: string): Content;
  error(service: Service, error: AwsError, requestId: string): Content;
  /** Whether clients look for the Query protocol's error code in a header. */
  namesQueryError: boolean;
}

export const queryProtocol: Protocol = {
  headers: ['Content-Type', 'text/xml'],
  result: (service, action, result, requestId) => [resultXml(service, action, result, requestId)],
  error: (service, error, requestId) => [errorXml(service, error, requestId)],
  namesQueryError: false,
};

const errorDocument = (service: Service, error: AwsError): object => ({
  __type: `${service.errorNamespace}#${error.shape}`,
  message: error.message,
});

export const jsonProtocol: Protocol = {
  headers: ['Content-Type', 'application/x-amz-json-1.0'],
  result: (_service, _action, result) => resultJson(result ?? {}),
  error: (service, error) => [JSON.stringify(errorDocument(service, error))],
  namesQueryError: true,
};

export function parseBody(parse: () => unknown, format: string): unknown {
  try {
    return parse();
  } catch {
    throw new AwsError('SerializationException', `The request's body is not valid ${format}.`);
  }
}

export interface CborProtocol extends Protocol {
  parse(body: Buffer): unknown;
}

export async function loadCborProtocol(): Promise<CborProtocol> {
  const { Encoder } = await import('cbor-x/index-no-eval');
  const cbor = new Encoder({ useRecords: false, variableMapSize: true });
  const withoutAbsent = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(withoutAbsent);
    if (typeof value !== 'object' || value === null || value instanceof Date) return value;
    if (value instanceof CopyText) return value.toString();
    return Object.fromEntries(
      Object.entries(value).flatMap(([key, member]) => (member === undefined ? [] : [[key, withoutAbsent(member)]])),
    );
  };
  return {
    headers: ['Content-Type', 'application/cbor', 'smithy-protocol', 'rpc-v2-cbor'],
    parse: (body) => cbor.decode(body),
    result: (_service, _action, result) => [cbor.encode(withoutAbsent(result ?? {}))],
    error: (service, error) => [cbor.encode(errorDocument(service, error))],
    namesQueryError: true,
  };
}
