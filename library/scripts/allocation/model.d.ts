// What the modules of the allocator share. docs/allocation.md explains the rules.

export interface Host { name: string; attributes: Named<Plain> }
export interface Offering extends Host { limit?: number }
export interface Provider { hosts: Host[]; offerings: Offering[] }

/** The hosts that one instance's requirements of one name had in the old Clout. */
export interface EarlierChoice { node: string; index?: number; requirement: string; provider: string; hosts: string[] }

/** All that an allocation is made from, besides the graph. */
export interface Facts { providers: Named<Provider>; earlier?: EarlierChoice[] }

/** A relationship that asks for hosts. */
export interface Request {
  vertex: Vertex<NodeTemplate>;
  edge: Edge<RelationshipEdge>;
  /** Names the relationship in messages. */
  what: string;
  location: SourceLocation | undefined;
  /** Its name in the inventory. */
  provider: string;
  providerNode: NodeTemplate;
  providerSite: Site;
  /** Null matches every host. */
  selector: Plain;
  hostCount: number;
  installationsPerHost: number;
  provision: boolean;
}

/** A host in use, which with an offering has yet to be created. */
export interface Placement extends Host { offering?: string }

export type Literal = string | number | bigint | boolean;

export type Selector =
  | { operator: 'and' | 'or' | 'not'; operands: Selector[] }
  | { operator: 'compare'; comparison: string; path: string; read: (host: Host) => Plain | undefined; literal: Literal };
