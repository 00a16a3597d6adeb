export interface Repository {
  top: string;
}
