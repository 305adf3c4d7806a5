import { Link } from "react-router";

import { graphql } from "../generated";
import { type Request, useData } from "../kith/useData";
import { Placeholder } from "../ui/States";
import { Outcome } from "./Outcome";

const TrendingTopics = graphql(`query TrendingTopics { topics: trendingTopics(first: 10) { id name } }`);
const SearchTopics = graphql(`query SearchTopics($query: String!) { topics: searchTopics(query: $query, first: 50) { id name } }`);

export function Trending() {
  const request = useData(TrendingTopics, {});
  return (
    <section className="card list">
      <h2>Trending</h2>
      <TopicRows request={request} empty="Nothing is trending. A topic shows up here when three people post about it in a day." />
    </section>
  );
}

export function FoundTopics({ query }: { query: string }) {
  const request = useData(SearchTopics, { query });
  return <section className="card list"><Outcome of={request}><TopicRows request={request} empty="No topic starts with that." /></Outcome></section>;
}

function TopicRows({ request, empty }: { request: Request<{ topics?: { id: string; name: string }[] | null }>; empty: string }) {
  const topics = request.data?.topics;
  if (!topics?.length) {
    return <Placeholder request={request}>{empty}</Placeholder>;
  }
  return topics.map(({ id, name }) => <Link key={id} className="row" to={`/topics/${name}`}><div><b><bdi>#{name}</bdi></b></div></Link>);
}
